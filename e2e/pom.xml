<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.assay</groupId>
    <artifactId>assay</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>assay-e2e</artifactId>
  <description>Tests of the whole system.</description>

  <properties>
    <argLine>${argLine.brief}</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.assay</groupId>
      <artifactId>assay-evm</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.assay</groupId>
      <artifactId>assay-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.assay</groupId>
      <artifactId>assay-bench</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.assay</groupId>
      <artifactId>assay-protocol</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.assay</groupId>
      <artifactId>assay-storage</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.assay</groupId>
      <artifactId>assay-temporal</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.assay</groupId>
      <artifactId>assay-executor-pytorch</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.assay</groupId>
      <artifactId>assay-executor-contract</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Tests within one JVM wait more than those that start processes. -->
          <systemPropertyVariables>
            <junit.jupiter.execution.parallel.config.fixed.parallelism>4</junit.jupiter.execution.parallel.config.fixed.parallelism>
            <junit.jupiter.execution.parallel.config.fixed.max-pool-size>4</junit.jupiter.execution.parallel.config.fixed.max-pool-size>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <assay.version>${project.version}</assay.version>
          </systemPropertyVariables>
          <environmentVariables>
            <!-- The hundreds of processes that these tests start are brief too. -->
            <ASSAY_JAVA_OPTIONS>-XX:TieredStopAtLevel=1 -XX:ArchiveRelocationMode=0</ASSAY_JAVA_OPTIONS>
          </environmentVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <file>
      <source>src/main/sh/assay</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>src/main/jvm/launch.sh</source>
      <outputDirectory>jvm</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>src/main/jvm/compiler-directives.json</source>
      <outputDirectory>jvm</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/assay.jar</source>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/lib/bcprov-jdk18on-${bouncycastle.version}.jar</source>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
  </files>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <fileMode>0644</fileMode>
      <excludes>
        <!-- Its unsigned copy is listed above. -->
        <exclude>org.bouncycastle:bcprov-jdk18on</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>

  <fileSets>
    <fileSet>
      <directory>..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>README.md</include>
        <include>LICENSE</include>
        <include>docs/**</include>
        <include>examples/**</include>
        <include>bench/bare_pytorch.py</include>
        <include>bench/jobs/**</include>
        <include>temporal/deploy/**</include>
      </includes>
      <excludes>
        <exclude>**/target/**</exclude>
        <exclude>**/__pycache__/**</exclude>
      </excludes>
    </fileSet>
  </fileSets>
</assembly>

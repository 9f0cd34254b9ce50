package dev.assay.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.assay.temporal.local.Ports;
import dev.assay.workflow.message.Json;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.AddHasCdp;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.remote.RemoteExecuteMethod;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.remote.http.ClientConfig;
import org.openqa.selenium.remote.service.DriverCommandExecutor;

/** Headless Chromium, which can reach nothing but loopback. Without one the test is skipped, or under {@code CI=true} fails. */
final class Browser implements AutoCloseable {
    private final RemoteWebDriver driver;

    Browser(Path profile) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(program("chromium", "chromium-browser", "google-chrome"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1200,900",
                        "--user-data-dir=" + profile);
        if (System.getProperty("user.name").equals("root")) {
            // As root it does not start otherwise.
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL", "performance", "ALL"));
        // Not ChromeDriver, which needs the part of Selenium that downloads browsers.
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(program("chromedriver"))
                // Selenium's own search for a port listens on every interface.
                .usingPort(Ports.preferred(0))
                .build();
        driver = new RemoteWebDriver(
                new DriverCommandExecutor(
                        service, new AddHasCdp().getAdditionalCommands(), ClientConfig.defaultConfig()),
                options);
    }

    /** Opens a page, and forgets what happened before it. */
    void open(Path page) {
        driver.get("about:blank");
        var unused = List.of(console(), requests());
        driver.get(page.toUri().toString());
    }

    void preferColours(String scheme) {
        new AddHasCdp()
                .getImplementation(driver.getCapabilities(), new RemoteExecuteMethod(driver))
                .executeCdpCommand(
                        "Emulation.setEmulatedMedia",
                        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    List<WebElement> all(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    String text(String selector) {
        return driver.findElement(By.cssSelector(selector)).getText();
    }

    /** What has been logged since the last call. */
    List<String> console() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    /** The addresses that have been asked for since the last call, whether or not they were blocked. */
    List<String> requests() {
        return driver.manage().logs().get("performance").getAll().stream()
                .map(entry -> Json.parse(entry.getMessage().getBytes(UTF_8), JsonNode.class)
                        .path("message"))
                .filter(message -> message.path("method").asText().equals("Network.requestWillBeSent"))
                .map(message -> message.at("/params/request/url").asText())
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static File program(String... names) {
        Optional<File> found = Stream.of(names)
                .flatMap(name -> Splitter.on(File.pathSeparator)
                        .splitToStream(System.getenv("PATH"))
                        .map(folder -> new File(folder, name)))
                .filter(File::canExecute)
                .findFirst();
        String reason = "there is no `" + names[0] + "` on the PATH";
        if ("true".equals(System.getenv("CI"))) {
            assertThat(found).as(reason).isPresent();
        }
        return found.orElseGet(() -> Assumptions.abort(reason));
    }
}

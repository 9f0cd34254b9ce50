package dev.assay.cli.terminal;

import ch.qos.logback.classic.ClassicConstants;
import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import ch.qos.logback.core.spi.ContextAwareBase;
import dev.assay.client.console.Console;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOP_FallbackServiceProvider;
import org.slf4j.helpers.Reporter;

/** Sets logging up in code, which starts faster than XML. Only a host and a coordinator log; commands say their own. */
public final class Logging extends ContextAwareBase implements Configurator {
    // Control characters are replaced because messages and exceptions can quote a host or a user.
    private static final String PATTERN =
            "%d{HH:mm:ss.SSS} %-5level %replace(%msg %ex{short}){'[\\x00-\\x1f\\x7f-\\x9f]+', ' '}%nopex";

    private static final List<Consumer<String>> READERS = new CopyOnWriteArrayList<>(List.of(Console::say));

    private static volatile boolean ownProcess;

    /** Says that Assay is the program, and not a library in another. */
    public static void takeOver() {
        ownProcess = true;
    }

    /** Gives each line from now on to this reader too. */
    public static void copyTo(Consumer<String> reader) {
        READERS.add(reader);
    }

    /** Spares a command that logs nothing the start of Logback. Call it before anything asks for a logger. */
    public static void doWithout() {
        if (!debugging()) {
            System.setProperty(LoggerFactory.PROVIDER_PROPERTY_KEY, NOP_FallbackServiceProvider.class.getName());
            System.setProperty(Reporter.SLF4J_INTERNAL_VERBOSITY_KEY, "WARN");
            LogManager.getLogManager().reset();
        }
        // SLF4J complains if one thread logs while another is setting it up.
        var unused = LoggerFactory.getILoggerFactory();
    }

    /** Switches the log on, for a process that serves. */
    public static void serve() {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        if (!debugging()) {
            context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.WARN);
            context.getLogger("dev.assay").setLevel(Level.INFO);
            // It warns of a missing GPU even where none was asked for.
            context.getLogger("ai.djl").setLevel(Level.ERROR);
        }
    }

    @Override
    public ExecutionStatus configure(LoggerContext context) {
        if (!ownProcess && isConfiguredElsewhere()) {
            return ExecutionStatus.INVOKE_NEXT_IF_ANY;
        }
        PatternLayout layout = new PatternLayout();
        layout.setContext(context);
        layout.setPattern(debugging() ? "%d{HH:mm:ss.SSS} %-5level %logger{20} %msg%n" : PATTERN);
        layout.start();
        // Not synchronized: a reader may take locks that are held by threads that log.
        UnsynchronizedAppenderBase<ILoggingEvent> appender = new UnsynchronizedAppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                String line = layout.doLayout(event).stripTrailing();
                READERS.forEach(reader -> reader.accept(line));
            }
        };
        appender.setContext(context);
        appender.start();
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(debugging() ? Level.INFO : Level.OFF);
        if (ownProcess) {
            // gRPC logs through the JDK, and only repeats what the SDK reports.
            LogManager.getLogManager().reset();
        }
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    private static boolean isConfiguredElsewhere() {
        return System.getProperty(ClassicConstants.CONFIG_FILE_PROPERTY) != null
                || Stream.of("/logback.xml", "/logback-test.xml")
                        .anyMatch(file -> Logging.class.getResource(file) != null);
    }

    private static boolean debugging() {
        return System.getenv("ASSAY_DEBUG") != null;
    }
}

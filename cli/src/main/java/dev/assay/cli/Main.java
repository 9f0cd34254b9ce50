package dev.assay.cli;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.assay.cli.terminal.Logging;
import dev.assay.client.connection.ClassPreloader;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.ClusterShape;
import dev.assay.gateway.wire.Addresses;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import java.util.Set;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point, and the one place where a failure becomes a message and an exit status. */
@Command(
        name = "assay",
        description = "Trains models on machines that you do not trust, and proves that the result is the true one.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        footer = {"assay demo", "assay run job.yaml --out out", "assay run --help"})
public final class Main {

    private static final Set<String> SERVING = Set.of("host", "coordinator");
    private static final Set<String> ABOUT_A_JOB = Set.of("run", "status", "watch", "result", "report");

    Main() {}

    public static void main(String[] arguments) {
        String name = arguments.length == 0 ? "" : arguments[0];
        Logging.takeOver();
        if (!SERVING.contains(name)) {
            Logging.doWithout();
        }
        if (ABOUT_A_JOB.contains(name)) {
            ClassPreloader.begin();
        }
        System.exit(parser(name).execute(arguments));
    }

    /** Knows at least the command of this name. */
    public static CommandLine parser(String name) {
        System.setProperty("picocli.converters.excludes", "java\\.sql\\..*,java\\.time\\..*");
        System.setProperty("picocli.disable.closures", "true");
        CommandLine parser = new CommandLine(new Main());
        Commands.addTo(parser, name);
        return parser
                // A job's id or a file's name may start with an at sign.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(ClusterShape.Store.class, explaining(ClusterShape.Store::named))
                .registerConverter(HostName.class, explaining(HostName::new))
                .registerConverter(HostAndPort.class, explaining(Addresses::parse))
                .setParameterExceptionHandler((failure, given) -> misused(failure))
                .setExecutionExceptionHandler((failure, command, parsed) -> failed(failure));
    }

    private static <T> CommandLine.ITypeConverter<T> explaining(Function<String, T> reader) {
        return text -> {
            try {
                return reader.apply(text);
            } catch (IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        };
    }

    private static int misused(CommandLine.ParameterException failure) {
        CommandLine command = failure.getCommandLine();
        Console.say("assay: " + Text.harmless(failure.getMessage()));
        CommandLine.UnmatchedArgumentException.printSuggestions(failure, command.getErr());
        if (command.getParent() == null) {
            command.usage(command.getErr());
        } else {
            Console.say("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        }
        return ClientException.BAD_INPUT;
    }

    private static int failed(Exception failure) {
        ClientException explained = ClientException.explaining(failure);
        Console.say("assay: " + explained.getMessage());
        if (System.getenv("ASSAY_DEBUG") != null) {
            Console.say(Throwables.getStackTraceAsString(failure));
        }
        return explained.exitStatus();
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"assay " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}

package dev.assay.cli;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.assay.cli.cluster.HeadStart;
import dev.assay.cli.command.AuditCommand;
import dev.assay.cli.command.CancelCommand;
import dev.assay.cli.command.CheckCommand;
import dev.assay.cli.command.CoordinatorCommand;
import dev.assay.cli.command.CreditsCommand;
import dev.assay.cli.command.DataCommand;
import dev.assay.cli.command.DemoCommand;
import dev.assay.cli.command.DownCommand;
import dev.assay.cli.command.EstimateCommand;
import dev.assay.cli.command.GcCommand;
import dev.assay.cli.command.HostCommand;
import dev.assay.cli.command.HostsCommand;
import dev.assay.cli.command.InviteCommand;
import dev.assay.cli.command.JobsCommand;
import dev.assay.cli.command.KeyCommand;
import dev.assay.cli.command.LogsCommand;
import dev.assay.cli.command.PredictCommand;
import dev.assay.cli.command.ResultCommand;
import dev.assay.cli.command.RevokeCommand;
import dev.assay.cli.command.RunCommand;
import dev.assay.cli.command.StatusCommand;
import dev.assay.cli.command.StopCommand;
import dev.assay.cli.command.UnbanCommand;
import dev.assay.cli.command.UpCommand;
import dev.assay.cli.command.WatchCommand;
import dev.assay.cli.terminal.CommandException;
import dev.assay.cli.terminal.Console;
import dev.assay.cli.terminal.Logging;
import dev.assay.temporal.wire.Addresses;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import java.util.List;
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
        footer = {"", "Start with: assay demo"})
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            UpCommand.class,
            DownCommand.class,
            RunCommand.class,
            CheckCommand.class,
            DataCommand.class,
            StatusCommand.class,
            JobsCommand.class,
            WatchCommand.class,
            ResultCommand.class,
            StopCommand.class,
            CancelCommand.class,
            AuditCommand.class,
            GcCommand.class,
            KeyCommand.class,
            HostsCommand.class,
            UnbanCommand.class,
            HostCommand.class,
            InviteCommand.class,
            RevokeCommand.class,
            LogsCommand.class,
            EstimateCommand.class,
            CreditsCommand.class,
            PredictCommand.class,
            CoordinatorCommand.class);

    private static final Set<String> SERVING = Set.of("host", "coordinator");
    private static final Set<String> ABOUT_A_JOB = Set.of("run", "status", "watch", "result");

    Main() {}

    public static void main(String[] arguments) {
        String name = arguments.length == 0 ? "" : arguments[0];
        if (!SERVING.contains(name)) {
            Logging.doWithout();
        }
        if (ABOUT_A_JOB.contains(name)) {
            HeadStart.begin();
        }
        System.exit(parser(name).execute(arguments));
    }

    /** Knows only the command of this name if there is one, since setting up them all takes a fifth of a second. */
    static CommandLine parser(String name) {
        System.setProperty("picocli.converters.excludes", "java\\.sql\\..*,java\\.time\\..*");
        System.setProperty("picocli.disable.closures", "true");
        CommandLine parser = new CommandLine(new Main());
        COMMANDS.stream()
                .filter(command -> command.getAnnotation(Command.class).name().equals(name))
                .findFirst()
                .ifPresentOrElse(parser::addSubcommand, () -> COMMANDS.forEach(parser::addSubcommand));
        return parser
                // A job's id or a file's name may start with an at sign.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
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
        return CommandException.BAD_INPUT;
    }

    private static int failed(Exception failure) {
        CommandException explained = CommandException.explaining(failure);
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

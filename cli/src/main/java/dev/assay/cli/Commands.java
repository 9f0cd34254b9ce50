package dev.assay.cli;

import com.google.common.collect.ImmutableMap;
import dev.assay.cli.command.ChainCommand;
import dev.assay.cli.command.CoordinatorCommand;
import dev.assay.cli.command.CreditsCommand;
import dev.assay.cli.command.DataCommand;
import dev.assay.cli.command.EvidenceCommands;
import dev.assay.cli.command.ExportCommand;
import dev.assay.cli.command.HomeCommands;
import dev.assay.cli.command.HostCommand;
import dev.assay.cli.command.JobCommands;
import dev.assay.cli.command.MembershipCommands;
import dev.assay.cli.command.PredictCommand;
import dev.assay.cli.command.TrainingCommands;
import dev.assay.cli.command.UpCommand;
import dev.assay.cli.command.VerifyCommand;
import dev.assay.cli.option.Output;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.Parameters;

/** All commands, as the help lists them. */
final class Commands {
    /** Each is a command, or has a static method for each of several. */
    private static final List<Class<?>> SOURCES = List.of(
            JobCommands.class,
            TrainingCommands.class,
            EvidenceCommands.class,
            MembershipCommands.class,
            HomeCommands.class,
            UpCommand.class,
            DataCommand.class,
            PredictCommand.class,
            VerifyCommand.class,
            ExportCommand.class,
            CreditsCommand.class,
            ChainCommand.class,
            HostCommand.class,
            CoordinatorCommand.class,
            Commands.class);

    private static final Map<String, List<String>> GROUPS = ImmutableMap.of(
            "Start", List.of("demo", "doctor", "up", "down", "completion"),
            "Train", List.of("run", "check", "estimate", "data", "sweep", "continue", "predict", "export"),
            "Follow a job", List.of("jobs", "status", "watch", "logs", "report", "result", "stop", "cancel"),
            "Hosts", List.of("hosts", "invite", "host", "revoke", "unban", "credits", "chain"),
            "Audit", List.of("verify", "audit", "key"),
            "Operate", List.of("coordinator", "gc"));

    enum Dialect {
        BASH,
        ZSH;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private Commands() {}

    @Command(
            description = {
                "Print a script that completes commands and options.",
                "It serves bash and zsh. Put the example into the shell's start-up file."
            },
            footer = "source <(assay completion)")
    static void completion(
            @Parameters(paramLabel = "bash|zsh", arity = "0..1", description = "Both get the same script.") @Nullable
                    Dialect unused) {
        Output.print(AutoComplete.bash("assay", Main.parser("")));
    }

    /** Adds only the command of this name if there is one, since setting up them all takes a fifth of a second. */
    static void addTo(CommandLine parser, String wanted) {
        List<String> all = GROUPS.values().stream().flatMap(List::stream).toList();
        (all.contains(wanted) ? List.of(wanted) : all).forEach(name -> parser.addSubcommand(named(name)));
        showExamples(parser);
        parser.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST_HEADING, help -> "");
        parser.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, help -> listing());
    }

    /** Each line of a command's footer is an example. They are not folded, so that they can be pasted. */
    private static void showExamples(CommandLine command) {
        command.getHelpSectionMap()
                .put(
                        UsageMessageSpec.SECTION_KEY_FOOTER,
                        help -> Stream.of(help.commandSpec().usageMessage().footer())
                                .map(example -> "  " + example + "\n")
                                .collect(Collectors.joining("", "\nExamples:\n", "")));
        command.getSubcommands().values().forEach(Commands::showExamples);
    }

    private static String listing() {
        StringBuilder text = new StringBuilder();
        GROUPS.forEach((title, names) -> {
            text.append('\n').append(title).append(":\n");
            for (String name : names) {
                text.append(String.format(
                        "  %-13s%s\n",
                        name, named(name).getAnnotation(Command.class).description()[0]));
            }
        });
        return text.toString();
    }

    /** Only the wanted method's annotations are read, since reading them all would slow every start. */
    private static AnnotatedElement named(String name) {
        for (Class<?> source : SOURCES) {
            Command whole = source.getAnnotation(Command.class);
            if (whole == null) {
                for (Method method : source.getDeclaredMethods()) {
                    if (method.getName().equals(name.equals("continue") ? "continueJob" : name)
                            && method.isAnnotationPresent(Command.class)) {
                        return method;
                    }
                }
            } else if (whole.name().equals(name)) {
                return source;
            }
        }
        throw new IllegalArgumentException("no source has the command " + name);
    }
}

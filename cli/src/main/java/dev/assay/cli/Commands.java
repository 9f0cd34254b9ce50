package dev.assay.cli;

import com.google.common.base.Strings;
import dev.assay.cli.command.AuditCommand;
import dev.assay.cli.command.CancelCommand;
import dev.assay.cli.command.CheckCommand;
import dev.assay.cli.command.CompletionCommand;
import dev.assay.cli.command.CoordinatorCommand;
import dev.assay.cli.command.CreditsCommand;
import dev.assay.cli.command.DataCommand;
import dev.assay.cli.command.DemoCommand;
import dev.assay.cli.command.DoctorCommand;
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
import dev.assay.cli.command.ReportCommand;
import dev.assay.cli.command.ResultCommand;
import dev.assay.cli.command.RevokeCommand;
import dev.assay.cli.command.RunCommand;
import dev.assay.cli.command.StatusCommand;
import dev.assay.cli.command.StopCommand;
import dev.assay.cli.command.UnbanCommand;
import dev.assay.cli.command.UpCommand;
import dev.assay.cli.command.WatchCommand;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.UsageMessageSpec;

/** All commands, as the help lists them. */
final class Commands {
    private record Group(String title, List<Class<?>> commands) {}

    private static final List<Group> GROUPS = List.of(
            new Group(
                    "Start",
                    List.of(
                            DemoCommand.class,
                            DoctorCommand.class,
                            UpCommand.class,
                            DownCommand.class,
                            CompletionCommand.class)),
            new Group(
                    "Train",
                    List.of(
                            RunCommand.class,
                            CheckCommand.class,
                            EstimateCommand.class,
                            DataCommand.class,
                            PredictCommand.class)),
            new Group(
                    "Follow a job",
                    List.of(
                            JobsCommand.class,
                            StatusCommand.class,
                            WatchCommand.class,
                            LogsCommand.class,
                            ReportCommand.class,
                            ResultCommand.class,
                            StopCommand.class,
                            CancelCommand.class)),
            new Group(
                    "Hosts",
                    List.of(
                            HostsCommand.class,
                            InviteCommand.class,
                            HostCommand.class,
                            RevokeCommand.class,
                            UnbanCommand.class,
                            CreditsCommand.class)),
            new Group("Audit", List.of(AuditCommand.class, KeyCommand.class)),
            new Group("Operate", List.of(CoordinatorCommand.class, GcCommand.class)));

    private Commands() {}

    /** Adds only the command of this name if there is one, since setting up them all takes a fifth of a second. */
    static void addTo(CommandLine parser, String wanted) {
        List<Class<?>> all =
                GROUPS.stream().flatMap(group -> group.commands.stream()).toList();
        all.stream()
                .filter(command -> name(command).equals(wanted) && command != CompletionCommand.class)
                .findFirst()
                .ifPresentOrElse(parser::addSubcommand, () -> all.forEach(parser::addSubcommand));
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
        for (Group group : GROUPS) {
            text.append('\n').append(group.title).append(":\n");
            for (Class<?> command : group.commands) {
                text.append("  ")
                        .append(Strings.padEnd(name(command), 13, ' '))
                        .append(command.getAnnotation(Command.class).description()[0])
                        .append('\n');
            }
        }
        return text.toString();
    }

    private static String name(Class<?> command) {
        return command.getAnnotation(Command.class).name();
    }
}

package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.assay.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import picocli.CommandLine;

/** Holds the manual and the help against the commands that there are. {@code ArchiveIT} runs the manual's commands. */
@Execution(ExecutionMode.SAME_THREAD)
class ManualTest {
    private static final Pattern INVOCATION = Pattern.compile("(?m)^(?:\\./|bin/)?assay ([^#>&|\n]+)");
    private static final Pattern LINK = Pattern.compile("\\]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

    @Test
    void everyCommandInTheManualParses() throws IOException {
        List<String> invocations = Manual.blocks().stream()
                .flatMap(block -> invocations(block.script()))
                .toList();

        assertThat(invocations).hasSizeGreaterThan(40).allSatisfy(ManualTest::parse);
    }

    @Test
    void everyCommandsHelpHasExamplesThatParse() {
        assertThat(commands(Main.parser(""))).allSatisfy(command -> {
            String help = command.getUsageMessage();
            assertThat(help).contains("\nExamples:\n");
            assertThat(invocations(help.substring(help.indexOf("\nExamples:\n"))
                            .replace("\n  ", "\n")
                            .replace("source <(", "")
                            .replace(")", "")))
                    .as(command.getCommandName())
                    .isNotEmpty()
                    .allSatisfy(ManualTest::parse);
        });
    }

    @Test
    void everyCommandAndOptionIsDocumented() throws IOException {
        StringBuilder manual = new StringBuilder();
        for (Path page : Manual.pages()) {
            manual.append(Files.readString(page));
        }
        String table = Files.readString(Manual.ROOT.resolve("docs/cli.md"));

        assertThat(Main.parser("").getSubcommands().keySet())
                .allSatisfy(name -> assertThat(table).containsPattern("`" + name + "[ `]"));
        assertThat(commands(Main.parser(""))
                        .flatMap(command -> command.getCommandSpec().options().stream())
                        .filter(option -> !option.hidden())
                        .map(CommandLine.Model.OptionSpec::longestName)
                        .distinct()
                        .filter(option -> !Pattern.compile(option + "(?![\\w-])")
                                .matcher(manual)
                                .find()))
                .isEmpty();
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : Manual.pages()) {
            for (MatchResult link :
                    LINK.matcher(Files.readString(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                if (!Files.exists(target)
                        || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
                    broken.add(page + ": " + link.group());
                }
            }
        }

        assertThat(broken).isEmpty();
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.matches("#+ .*"))
                .map(line -> line.replaceFirst("#+ ", "")
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static Stream<CommandLine> commands(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(ManualTest::commands));
    }

    private static Stream<String> invocations(String script) {
        return INVOCATION.matcher(script).results().map(found -> found.group(1).strip());
    }

    private static void parse(String invocation) {
        // That option sets a property of the whole JVM as it is parsed.
        String[] arguments = invocation.replaceAll(" --python \\S+", "").split(" +", -1);
        assertThatCode(() -> Main.parser(arguments[0]).parseArgs(arguments))
                .as(invocation)
                .doesNotThrowAnyException();
    }
}

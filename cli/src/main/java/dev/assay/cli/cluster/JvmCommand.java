package dev.assay.cli.cluster;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command line of a coordinator or a host in the background: this JVM, tuned as the launcher tuned it. */
final class JvmCommand {
    /** The launcher's options before this one suit only the command that it runs. */
    private static final String INHERIT = "-Dassay.inherit";

    private static final List<String> TUNING =
            List.of("-X", "--enable-native-access", "-Dsun.misc.unsafe.", "-Dkeystore.pkcs12.");

    private JvmCommand() {}

    static List<String> command(List<String> arguments) {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(inherited(ManagementFactory.getRuntimeMXBean().getInputArguments()));
        command.addAll(List.of("-cp", classPath, "dev.assay.cli.Main"));
        command.addAll(arguments);
        return command;
    }

    static List<String> inherited(List<String> options) {
        return options.stream()
                .skip(options.indexOf(INHERIT) + 1L)
                .filter(option -> TUNING.stream().anyMatch(option::startsWith))
                .toList();
    }
}

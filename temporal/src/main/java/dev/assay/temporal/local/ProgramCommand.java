package dev.assay.temporal.local;

import java.util.List;
import java.util.Map;

/**
 * How to start a program.
 *
 * @param environment what to add to the environment that the program inherits
 */
public record ProgramCommand(List<String> command, Map<String, String> environment) {
    public ProgramCommand {
        command = List.copyOf(command);
        environment = Map.copyOf(environment);
        if (command.isEmpty()) {
            throw new IllegalArgumentException("a command begins with its program");
        }
    }

    ProcessBuilder toProcessBuilder() {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        return builder;
    }
}

package dev.assay.executor.process;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How to start a child.
 *
 * @param command starts with an absolute path
 * @param environment all of it: the child inherits nothing
 * @param readable what the child needs to read in the sandbox, beyond the system's own programs and libraries
 * @param handedOver the folders of its model, which it can read even where they lie in Assay's home
 */
public record Launch(
        List<String> command, Map<String, String> environment, List<Path> readable, List<Path> handedOver) {
    public Launch(List<String> command, Map<String, String> environment, List<Path> readable) {
        this(command, environment, readable, List.of());
    }

    public Launch {
        handedOver = List.copyOf(handedOver);
        command = List.copyOf(command);
        environment = Map.copyOf(environment);
        readable = List.copyOf(readable);
    }
}

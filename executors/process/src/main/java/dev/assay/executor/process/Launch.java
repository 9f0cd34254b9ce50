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
 */
public record Launch(List<String> command, Map<String, String> environment, List<Path> readable) {
    public Launch {
        command = List.copyOf(command);
        environment = Map.copyOf(environment);
        readable = List.copyOf(readable);
    }
}

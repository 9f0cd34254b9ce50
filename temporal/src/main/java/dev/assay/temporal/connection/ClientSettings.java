package dev.assay.temporal.connection;

import io.temporal.envconfig.ClientConfigProfile;
import io.temporal.envconfig.LoadClientConfigProfileOptions;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Reads the {@code TEMPORAL_*} variables and {@code temporal.toml} as the {@code temporal} CLI does. */
final class ClientSettings {
    private ClientSettings() {}

    static ClientConfigProfile load(Map<String, String> environment) {
        Map<String, String> variables = new HashMap<>(environment);
        variables.values().removeIf(String::isEmpty);
        variables.computeIfPresent("TEMPORAL_TLS", ClientSettings::spellSwitch);
        variables.computeIfPresent("TEMPORAL_TLS_DISABLE_HOST_VERIFICATION", ClientSettings::spellSwitch);

        Path file = file(variables);
        try {
            return ClientConfigProfile.load(LoadClientConfigProfileOptions.newBuilder()
                    .setEnvOverrides(variables)
                    .setConfigFilePath(file.toString())
                    // Loading the TOML parser would slow every command, and most users have no such file.
                    .setDisableFile(!Files.exists(file) && !variables.containsKey("TEMPORAL_PROFILE"))
                    .build());
        } catch (IOException | IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "cannot use the Temporal settings in " + file + " and the TEMPORAL_* variables: " + e.getMessage(),
                    e);
        }
    }

    /** The library's options for the profile, corrected: the SDK turns TLS on for an API key even against a "no". */
    static WorkflowServiceStubsOptions.Builder serviceOptions(ClientConfigProfile profile) {
        WorkflowServiceStubsOptions.Builder options =
                WorkflowServiceStubsOptions.newBuilder(profile.toWorkflowServiceStubsOptions());
        if (profile.getTls() != null && Boolean.TRUE.equals(profile.getTls().isDisabled())) {
            options.setEnableHttps(false);
        }
        return options;
    }

    /** The library reads all but "true" as false, so that TEMPORAL_TLS=1 would send an API key in the clear. */
    private static String spellSwitch(String name, String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "1", "true" -> "true";
            case "0", "false" -> "false";
            default -> throw new IllegalArgumentException(name + " must be true or false, not \"" + value + "\"");
        };
    }

    /** The library's own default ignores {@code HOME} and {@code XDG_CONFIG_HOME}, which the CLI follows. */
    private static Path file(Map<String, String> variables) {
        String named = variables.get("TEMPORAL_CONFIG_FILE");
        if (named != null) {
            return Path.of(named);
        }
        String home = variables.getOrDefault("HOME", System.getProperty("user.home"));
        String folder = System.getProperty("os.name").startsWith("Mac")
                ? home + "/Library/Application Support"
                : variables.getOrDefault("XDG_CONFIG_HOME", home + "/.config");
        return Path.of(folder, "temporalio", "temporal.toml");
    }
}

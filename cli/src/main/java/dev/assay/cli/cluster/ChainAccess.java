package dev.assay.cli.cluster;

import dev.assay.client.home.Home;
import dev.assay.evm.ChainSettings;
import dev.assay.workflow.message.HostName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The chain settings of the owner or of a host: those of the environment, and for the rest those of the local chain. */
public record ChainAccess(Home home, @Nullable HostName host) {
    /** Whether the environment names an account, which then has to open. */
    public static boolean hasKeystore() {
        return !System.getenv().getOrDefault(ChainSettings.KEYSTORE, "").isBlank();
    }

    public ChainSettings settings() {
        Map<String, String> variables =
                new HashMap<>(local().map(chain -> chain.variables(home, host)).orElse(Map.of()));
        System.getenv().forEach((name, value) -> {
            if (!value.isBlank()) {
                variables.put(name, value);
            }
        });
        if (!hasKeystore()) {
            variables.remove(ChainSettings.PASSWORD);
        }
        return ChainSettings.of(variables);
    }

    /** Opens an account when it is first asked for, and again when a local chain has come or moved since. */
    public <T> Supplier<T> lazily(Function<ChainSettings, T> open) {
        Map<Optional<LocalChain>, T> opened = new ConcurrentHashMap<>();
        return () -> opened.computeIfAbsent(local(), chain -> open.apply(settings()));
    }

    private Optional<LocalChain> local() {
        try {
            return LocalChain.read(home);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.assay.client.connection;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.assay.crypto.DataKey;
import dev.assay.crypto.Identity;
import dev.assay.temporal.connection.TemporalConnection;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.message.Json;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Loads what a command about a job needs on a second core: Temporal's client while the first core reads the arguments
 * and the home, and what opens a stored result while it asks the server.
 */
public final class ClassPreloader {
    private static volatile Future<?> client = CompletableFuture.completedFuture(null);

    private ClassPreloader() {}

    public static void begin() {
        Executor loader = Executors.newSingleThreadExecutor(new ThreadFactoryBuilder()
                .setNameFormat("preloader")
                .setDaemon(true)
                .build());
        client = CompletableFuture.runAsync(TemporalConnection::loadClasses, loader);
        loader.execute(ClassPreloader::loadReaders);
    }

    /** Call it before using gRPC: two threads that initialise the same library's classes can deadlock. */
    public static void await() {
        var unused = Futures.getUnchecked(client);
    }

    private static void loadReaders() {
        var unusedReader = Json.MAPPER.readerFor(ArchivedJob.class);
        Identity identity = Identity.generate();
        DataKey key = identity.unwrap(identity.publicIdentity().wrap(DataKey.generate(), "preloader"), "preloader");
        var unusedBytes = key.decrypt(key.encrypt(new byte[1]));
    }
}

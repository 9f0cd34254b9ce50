package dev.assay.store;

import org.jspecify.annotations.Nullable;

/** The store is down, full or too slow. This says nothing about any blob or whoever named it. */
public final class StoreUnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public StoreUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}

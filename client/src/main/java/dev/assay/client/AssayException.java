package dev.assay.client;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.assay.client.console.ClientException;
import java.io.IOException;

/** A call did not work. The message is the one that the {@code assay} command would give, with the cause and the way out. */
public final class AssayException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean badInput;

    AssayException(Exception cause) {
        this(ClientException.explaining(cause), cause);
    }

    private AssayException(ClientException explained, Exception cause) {
        super(explained.getMessage(), cause);
        this.badInput = explained.exitStatus() == ClientException.BAD_INPUT;
    }

    /** Whether the job, its data or an argument is wrong, so that trying again will not help. */
    public boolean isBadInput() {
        return badInput;
    }

    interface Action<T> {
        T run() throws IOException;
    }

    @CanIgnoreReturnValue
    static <T> T explaining(Action<T> action) {
        try {
            return action.run();
        } catch (IOException | RuntimeException e) {
            throw new AssayException(e);
        }
    }
}

package dev.assay.audit.text;

import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Failures to read or write, in words. */
public final class FileErrors {
    private FileErrors() {}

    /** Java names only the file for the commonest failures. */
    public static String describe(IOException failure) {
        if (failure instanceof FileSystemException file && file.getReason() == null) {
            String reason = failure instanceof AccessDeniedException
                    ? "permission denied"
                    : failure instanceof NoSuchFileException
                            ? "no such file or folder"
                            : "something else is in the way";
            return Text.harmless(file.getFile()) + ": " + reason;
        }
        return String.valueOf(failure.getMessage());
    }
}

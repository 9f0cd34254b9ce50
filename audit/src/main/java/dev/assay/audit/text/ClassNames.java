package dev.assay.audit.text;

import com.google.common.base.Ascii;
import dev.assay.dataset.Manifest;
import dev.assay.store.BadBlobException;
import dev.assay.store.Vault;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.JobStatus;
import java.util.List;

/** The names of classes, which come from the data. */
public final class ClassNames {
    private static final int LONGEST = 24;

    private ClassNames() {}

    /** Short, harmless, and visible: in a text, white space is a class like any other. */
    public static String shown(String name) {
        return Ascii.truncate(Text.harmless(name.isBlank() ? "'" + name + "'" : name), LONGEST, "...");
    }

    /** Those of the classes that a result's metrics count. Only the store has them. */
    public static List<String> of(JobStatus result, Vault vault) {
        if (result.stored() == null || result.metrics() == null) {
            return List.of();
        }
        try {
            return Manifest.open(vault, result.stored().dataset()).schema().classes();
        } catch (BadBlobException e) {
            // The result stands without the data, and the classes then go by their index.
            return List.of();
        }
    }
}

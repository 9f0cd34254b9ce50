package dev.assay.audit;

import dev.assay.workflow.message.Text;

/** The evidence does not hold. The message starts with the place. */
public final class AuditException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    AuditException(String place, String problem) {
        super(Text.harmless(place) + ": " + Text.harmless(problem));
    }
}

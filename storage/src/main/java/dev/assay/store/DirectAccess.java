package dev.assay.store;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.BlobRef;
import java.net.URI;
import java.time.Duration;
import java.util.Map;

/** Lets a host read or write one blob in the store itself, by a URL that soon expires. */
public interface DirectAccess {
    /** Only the start of a transfer has to fall within it. */
    Duration LIFETIME = Duration.ofMinutes(1);

    /** One request, which needs no credentials but these headers. */
    record Pass(BlobRef blob, URI url, Map<String, String> headers) {
        @Override
        public String toString() {
            return "Pass[" + blob.id() + "]";
        }
    }

    Pass toRead(BlobRef blob);

    /** For exactly these bytes, once, under an id that no other blob has. */
    Pass toWrite(long size, Sha256 sha256);
}

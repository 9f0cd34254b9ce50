package dev.assay.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.assay.crypto.BufferStreams;
import dev.assay.crypto.Sha256;
import java.nio.ByteBuffer;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.EntityTemplate;

/** The body in which Kubo takes a file. The client's own builder has none that sends a buffer without a copy. */
final class FilePart {
    private FilePart() {}

    static HttpEntity of(ByteBuffer bytes, Sha256 hash) {
        // No content holds its own hash, so this boundary cannot occur in the bytes.
        String boundary = hash.hex();
        byte[] head = ("--" + boundary + "\r\nContent-Disposition: form-data; name=\"file\"; filename=\"blob\"\r\n"
                        + "Content-Type: application/octet-stream\r\n\r\n")
                .getBytes(US_ASCII);
        byte[] tail = ("\r\n--" + boundary + "--\r\n").getBytes(US_ASCII);
        return new EntityTemplate(
                (long) head.length + bytes.remaining() + tail.length,
                ContentType.parse("multipart/form-data; boundary=" + boundary),
                null,
                out -> {
                    out.write(head);
                    BufferStreams.write(bytes, out);
                    out.write(tail);
                });
    }
}

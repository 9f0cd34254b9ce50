package dev.assay.gateway;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.message.HostName;
import io.grpc.Context;
import org.jspecify.annotations.Nullable;

/**
 * Who has made the call that is being served.
 *
 * @param task the token that came with it in a header, or nothing
 * @param upload the header of an upload that can be resumed
 */
record Caller(
        HostName name,
        Sha256 certificate,
        Quota quota,
        ByteString task,
        @Nullable String upload) {
    static final Context.Key<Caller> KEY = Context.key("assay-caller");

    static Caller current() {
        return requireNonNull(KEY.get());
    }
}

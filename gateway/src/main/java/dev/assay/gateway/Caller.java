package dev.assay.gateway;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.message.HostName;
import io.grpc.Context;

/**
 * Who has made the call that is being served.
 *
 * @param task the token that came with it in a header, or nothing
 */
record Caller(HostName name, Sha256 certificate, Quota quota, ByteString task) {
    static final Context.Key<Caller> KEY = Context.key("assay-caller");

    static Caller current() {
        return requireNonNull(KEY.get());
    }
}

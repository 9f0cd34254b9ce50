package dev.assay.gateway;

import com.google.protobuf.ByteString;
import dev.assay.crypto.Authenticator;
import dev.assay.crypto.CryptoException;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.workflow.message.Json;

/** Turns a permit into a token that only the host that polled the task can use, at any of the owner's coordinators. */
final class TaskTokens {
    private final Authenticator authenticator;

    TaskTokens(Identity owner) {
        this.authenticator = new Authenticator(owner, "task tokens");
    }

    ByteString wrap(Caller host, TaskPermit permit) {
        byte[] content = Json.bytes(permit);
        return ByteString.copyFrom(authenticator.tag(statement(host, content))).concat(ByteString.copyFrom(content));
    }

    TaskPermit unwrap(Caller host, ByteString token) {
        int tag = Math.min(token.size(), Authenticator.TAG_BYTES);
        byte[] content = token.substring(tag).toByteArray();
        try {
            authenticator.verify(
                    statement(host, content), token.substring(0, tag).toByteArray());
        } catch (CryptoException e) {
            throw Calls.denied("this task was not given to " + host.name());
        }
        return Json.parse(content, TaskPermit.class);
    }

    private static Statement statement(Caller host, byte[] content) {
        return Statement.of("assay/task-token/1")
                .text(host.name().value())
                .hash(host.certificate())
                .hash(Sha256.of(content));
    }
}

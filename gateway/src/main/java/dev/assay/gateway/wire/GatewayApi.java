package dev.assay.gateway.wire;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Signature;
import dev.assay.crypto.Statement;
import dev.assay.store.DirectAccess;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.chain.Cheque;
import dev.assay.workflow.host.Announcement;
import dev.assay.workflow.ledger.Receipt;
import dev.assay.workflow.ledger.Wallet;
import dev.assay.workflow.ledger.Withdrawal;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The gateway's own calls. Beside them it serves those of a Temporal activity worker. */
public final class GatewayApi {
    /** Covers these calls, the tasks and their answers. A host and a coordinator must have the same one. */
    public static final int VERSION = 1;

    public static final String SERVICE = "assay.Gateway";
    public static final int PART_BYTES = 256 << 10;

    public static final Metadata.Key<String> VERSION_HEADER =
            Metadata.Key.of("assay-protocol", Metadata.ASCII_STRING_MARSHALLER);
    public static final Metadata.Key<String> NAME_HEADER =
            Metadata.Key.of("assay-host", Metadata.ASCII_STRING_MARSHALLER);
    /** The token of the task for whose sake a blob or a log is moved. */
    public static final Metadata.Key<byte[]> TASK_HEADER =
            Metadata.Key.of("assay-task-bin", Metadata.BINARY_BYTE_MARSHALLER);

    /** Of an upload that can be resumed: the hash of all its bytes, a space, and how many of them this call leaves out. */
    public static final Metadata.Key<String> UPLOAD_HEADER =
            Metadata.Key.of("assay-upload", Metadata.ASCII_STRING_MARSHALLER);

    public static final MethodDescriptor<Join, Done> JOIN = unary("Join", Join.class, Done.class);
    public static final MethodDescriptor<Done, Welcome> GREET = unary("Greet", Done.class, Welcome.class);
    public static final MethodDescriptor<Announcement, Done> ANNOUNCE =
            unary("Announce", Announcement.class, Done.class);
    public static final MethodDescriptor<Fetch, byte[]> FETCH =
            method("Fetch", MethodDescriptor.MethodType.SERVER_STREAMING, new AsJson<>(Fetch.class), new AsBytes());
    public static final MethodDescriptor<byte[], BlobRef> UPLOAD =
            method("Upload", MethodDescriptor.MethodType.CLIENT_STREAMING, new AsBytes(), new AsJson<>(BlobRef.class));
    /** How much of an upload that was cut the gateway has. */
    public static final MethodDescriptor<Content, Received> RECEIVED = unary("Received", Content.class, Received.class);
    /** For a store that hosts reach directly, in place of {@link #FETCH}. */
    public static final MethodDescriptor<Fetch, DirectAccess.Pass> LOCATE =
            unary("Locate", Fetch.class, DirectAccess.Pass.class);
    /** The same in place of {@link #UPLOAD}. */
    public static final MethodDescriptor<Content, DirectAccess.Pass> RESERVE =
            unary("Reserve", Content.class, DirectAccess.Pass.class);
    /** Has the owner's Kubo node fetch an upload from the host's. */
    public static final MethodDescriptor<BlobRef, BlobRef> COLLECT = unary("Collect", BlobRef.class, BlobRef.class);

    public static final MethodDescriptor<byte[], Done> LOG =
            method("Log", MethodDescriptor.MethodType.UNARY, new AsBytes(), new AsJson<>(Done.class));

    /** To time the link. The first four bytes say how many to send back. */
    public static final MethodDescriptor<byte[], byte[]> PROBE =
            method("Probe", MethodDescriptor.MethodType.UNARY, new AsBytes(), new AsBytes());

    public static final MethodDescriptor<Done, Wallet> BALANCE = unary("Balance", Done.class, Wallet.class);
    public static final MethodDescriptor<Withdrawal, Receipt> WITHDRAW =
            unary("Withdraw", Withdrawal.class, Receipt.class);

    public static final MethodDescriptor<JobKey, Latest> CHEQUE = unary("Cheque", JobKey.class, Latest.class);

    private GatewayApi() {}

    /** A host's request to be enrolled. The proof ties its keys to the certificate that it connected with. */
    public record Join(Invitation invitation, PublicIdentity keys, Signature proof) {
        public Join {
            requireNonNull(invitation, "invitation");
            requireNonNull(keys, "keys");
            requireNonNull(proof, "proof");
        }

        public static Statement statement(HostName name, PublicIdentity keys, Sha256 certificate) {
            return Statement.of("assay/join/1")
                    .text(name.value())
                    .hash(keys.fingerprint())
                    .hash(certificate);
        }
    }

    /**
     * The answer to a greeting.
     *
     * @param peers the addresses of the owner's Kubo node, if that takes peers
     * @param direct whether hosts can get passes for the store itself
     * @param resumes whether a transfer that was cut can go on where it was
     * @param crowded whether there are so many hosts that each should repeat its presence seldom
     */
    public record Welcome(List<String> peers, boolean direct, boolean resumes, boolean crowded) {
        public Welcome(List<String> peers) {
            this(peers, false, false, false);
        }
    }

    /** The bytes of an upload. */
    public record Content(long size, Sha256 sha256) {
        public Content {
            requireNonNull(sha256, "sha256");
            Preconditions.checkArgument(size >= 0);
        }
    }

    public record Received(long bytes) {}

    /**
     * A request for a blob.
     *
     * @param grantKey the key of the task's grant, once the host has it. The owner made that key and did not keep it,
     *     and the gateway needs it to read which blobs the grant names.
     * @param offset how many bytes the host has already
     */
    public record Fetch(
            BlobRef blob,
            @Nullable String grantKey,
            @Nullable Long offset) {
        public Fetch {
            requireNonNull(blob, "blob");
            Preconditions.checkArgument(offset == null || (offset >= 0 && offset <= blob.size()));
        }

        public Fetch(BlobRef blob, @Nullable String grantKey) {
            this(blob, grantKey, null);
        }

        @Override
        public String toString() {
            return "Fetch[" + blob.id() + "]";
        }
    }

    /** The host's latest cheque for a job, if it has one yet. */
    public record Latest(@Nullable Cheque cheque) {}

    /** A message with nothing to say. */
    public record Done() {}

    private static <Q, A> MethodDescriptor<Q, A> unary(String name, Class<Q> request, Class<A> answer) {
        return method(name, MethodDescriptor.MethodType.UNARY, new AsJson<>(request), new AsJson<>(answer));
    }

    private static <Q, A> MethodDescriptor<Q, A> method(
            String name,
            MethodDescriptor.MethodType type,
            MethodDescriptor.Marshaller<Q> request,
            MethodDescriptor.Marshaller<A> answer) {
        return MethodDescriptor.newBuilder(request, answer)
                .setType(type)
                .setFullMethodName(SERVICE + "/" + name)
                .build();
    }

    private record AsJson<T>(Class<T> type) implements MethodDescriptor.Marshaller<T> {
        @Override
        public InputStream stream(T value) {
            return new ByteArrayInputStream(Json.bytes(value));
        }

        @Override
        public T parse(InputStream stream) {
            try {
                T value = Json.MAPPER.readValue(stream, type);
                if (value != null) {
                    return value;
                }
            } catch (IOException e) {
                // Refused below.
            }
            throw Status.INVALID_ARGUMENT
                    .withDescription("the message is malformed")
                    .asRuntimeException();
        }
    }

    private record AsBytes() implements MethodDescriptor.Marshaller<byte[]> {
        @Override
        public InputStream stream(byte[] value) {
            return new ByteArrayInputStream(value);
        }

        @Override
        public byte[] parse(InputStream stream) {
            try {
                return stream.readAllBytes();
            } catch (IOException e) {
                throw Status.INTERNAL.withCause(e).asRuntimeException();
            }
        }
    }
}

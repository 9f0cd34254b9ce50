package dev.assay.client.tracking;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.protobuf.CodedOutputStream;
import dev.assay.audit.text.StatusText;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.JobSettings;
import dev.assay.workflow.status.JobStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a folder of events for each job. The numbers are those of the fields in TensorBoard's {@code event.proto}. */
record TensorBoard(Path folder) implements Tracker {
    private static final int WALL_TIME = 1;
    private static final int STEP = 2;
    private static final int FILE_VERSION = 3;
    private static final int SUMMARY = 5;
    private static final int TAG = 1;
    private static final int SIMPLE_VALUE = 2;
    private static final int TENSOR = 8;
    private static final int METADATA = 9;
    private static final int TENSOR_TYPE = 1;
    private static final int TENSOR_STRINGS = 8;
    private static final int TYPE_STRING = 7;

    private interface Fields {
        void write(CodedOutputStream out) throws IOException;
    }

    @Override
    public String name() {
        return "TensorBoard's folder";
    }

    @Override
    public boolean answers() {
        return true;
    }

    @Override
    public Run open(JobStatus job) throws IOException {
        Path own = folder.resolve(job.id().replaceAll("[^\\p{L}\\p{N}_.-]|^\\.", "_"));
        Path file = Files.createDirectories(own).resolve("events.out.tfevents.assay." + job.run());
        // A job that is followed again gets its file anew.
        Files.write(file, event(0, out -> out.writeString(FILE_VERSION, "brain.Event:2")));
        Files.write(file, text("settings", job.settings()), StandardOpenOption.APPEND);
        return new Run() {
            @Override
            public int knownStep() {
                return 0;
            }

            @Override
            public void add(List<Figure> figures) throws IOException {
                ByteArrayOutputStream events = new ByteArrayOutputStream();
                for (Figure figure : figures) {
                    events.write(value(
                            figure.step(), figure.name(), out -> out.writeFloat(SIMPLE_VALUE, (float) figure.value())));
                }
                Files.write(file, events.toByteArray(), StandardOpenOption.APPEND);
            }

            @Override
            public void end(JobStatus result, Outputs outputs) throws IOException {
                Files.write(
                        file,
                        block("result", String.join("\n", StatusText.summary(result))),
                        StandardOpenOption.APPEND);
            }
        };
    }

    private static byte[] text(String tag, @Nullable Map<String, Object> settings) throws IOException {
        return block(
                tag,
                JobSettings.flat(settings).entrySet().stream()
                        .map(setting -> Text.passage(setting.getKey() + ": " + setting.getValue()))
                        .collect(Collectors.joining("\n")));
    }

    /** TensorBoard shows text as Markdown, and nothing breaks out of an indented block. */
    private static byte[] block(String tag, String text) throws IOException {
        byte[] plugin = message(data -> data.writeString(1, "text"));
        return value(0, tag, out -> {
            out.writeByteArray(METADATA, message(metadata -> metadata.writeByteArray(1, plugin)));
            out.writeByteArray(TENSOR, message(tensor -> {
                tensor.writeEnum(TENSOR_TYPE, TYPE_STRING);
                tensor.writeString(TENSOR_STRINGS, text.indent(4));
            }));
        });
    }

    private static byte[] value(int step, String tag, Fields content) throws IOException {
        byte[] value = message(out -> {
            out.writeString(TAG, tag);
            content.write(out);
        });
        return event(step, out -> out.writeByteArray(SUMMARY, message(summary -> summary.writeByteArray(1, value))));
    }

    /** As a TFRecord: the length and the event, each with its checksum. */
    private static byte[] event(int step, Fields content) throws IOException {
        byte[] event = message(out -> {
            out.writeDouble(WALL_TIME, (double) System.currentTimeMillis() / 1e3);
            out.writeInt64(STEP, step);
            content.write(out);
        });
        byte[] length = message(out -> out.writeFixed64NoTag(event.length));
        return Bytes.concat(length, checksum(length), event, checksum(event));
    }

    private static byte[] checksum(byte[] bytes) throws IOException {
        int crc = Hashing.crc32c().hashBytes(bytes).asInt();
        return message(out -> out.writeFixed32NoTag(Integer.rotateRight(crc, 15) + 0xa282ead8));
    }

    private static byte[] message(Fields fields) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        fields.write(out);
        out.flush();
        return bytes.toByteArray();
    }
}

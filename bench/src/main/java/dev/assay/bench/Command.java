package dev.assay.bench;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Runs programs to their end. */
public final class Command {
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final Duration LONGEST = Duration.ofMinutes(30);

    private Command() {}

    /** What a program printed, and how it ended. */
    public record Outcome(int status, String out, String err, double seconds) {
        /** Standard output as one JSON document, if the program succeeded. */
        public JsonNode json() {
            if (status != 0) {
                throw new IllegalStateException("exit status " + status + ":\n" + err + out);
            }
            return document();
        }

        /** Standard output as one JSON document. */
        public JsonNode document() {
            try {
                return JSON.readTree(out);
            } catch (JsonProcessingException e) {
                throw new IllegalStateException("standard output is not one JSON document:\n" + out, e);
            }
        }
    }

    public static Outcome run(ProcessBuilder program) throws IOException, InterruptedException {
        Path out = Files.createTempFile("assay", ".out");
        Path err = Files.createTempFile("assay", ".err");
        long started = System.nanoTime();
        Process process =
                program.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        try {
            process.getOutputStream().close();
            if (!process.waitFor(LONGEST.toSeconds(), TimeUnit.SECONDS)) {
                throw new IllegalStateException(program.command() + " does not end:\n" + Files.readString(err));
            }
            double seconds = (double) (System.nanoTime() - started) / 1e9;
            return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err), seconds);
        } finally {
            process.destroyForcibly();
            Files.delete(out);
            Files.delete(err);
        }
    }
}

package dev.assay.client.tracking;

import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A place where people look at training runs. For one thread at a time. */
interface Tracker {
    /** For a message. */
    String name();

    /** Whether its last call was answered. It may be asked from any thread. */
    boolean answers();

    /** Finds or makes the job's run, and tells it the job's settings. */
    Run open(JobStatus job) throws IOException;

    /** One job there. */
    interface Run {
        /** The last step that an earlier command has sent. */
        int knownStep();

        void add(List<Figure> figures) throws IOException;

        /** The outputs are written only if they are asked for. */
        void end(JobStatus result, Outputs outputs) throws IOException;
    }

    /** Writes the files of a job that has ended, and returns their folder. */
    interface Outputs {
        Path write() throws IOException;
    }
}

package com.example.client;

import dev.assay.client.Assay;
import dev.assay.client.AssayException;
import dev.assay.client.Job;
import dev.assay.workflow.status.JobStatus;
import java.nio.file.Path;

/** Submits a job file, follows the job, and saves its outputs. */
public final class Train {
    private Train() {}

    public static void main(String[] arguments) throws InterruptedException {
        if (arguments.length != 2) {
            System.err.println("Usage: Train JOB_FILE OUTPUT_FOLDER");
            System.exit(2);
        }
        try (Assay assay = Assay.connect()) {
            Job job = assay.submit(Path.of(arguments[0]));
            JobStatus result = job.follow(status -> System.out.println(
                    status.state() + " after " + status.round() + " of " + status.plannedRounds() + " rounds"));
            job.save(Path.of(arguments[1]));
            if (!result.state().hasModel()) {
                System.err.println(job.id() + " has no model: " + result.error());
                System.exit(1);
            }
            System.out.println(job.id() + " has the weights " + result.weightsSha256());
        } catch (AssayException e) {
            System.err.println(e.getMessage());
            System.exit(e.isBadInput() ? 2 : 1);
        }
    }
}

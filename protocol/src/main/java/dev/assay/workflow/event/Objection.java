package dev.assay.workflow.event;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.work.Calibration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Why a host gets no work.
 *
 * @param said what the owner's side said of the host's record, or the host of what it lacks, as the history has it
 * @param rival the host that it will not compete with
 */
public record Objection(
        Cause cause,
        @Nullable String said,
        @Nullable HostName rival,
        @Nullable Profiles profiles) {
    public enum Cause {
        RECORD,
        CONVICTED,
        BANNED,
        SHUT_OUT,
        NOT_REPEATABLE,
        OTHER_PROFILE,
        OUTDATED,
        CANNOT_RUN,
        RIVALRY,
        WASTED_TIME,
        LEFT_TOO_OFTEN,
        OWNERS_TROUBLE,
        NOT_PAYABLE,
        ADDRESS_IN_USE,
        WASTED_PAY
    }

    /** The host's numeric profile and the job's, each with the numerics behind it where those are known. */
    public record Profiles(
            Sha256 own,
            String ownNumerics,
            Sha256 wanted,
            @Nullable String wantedNumerics) {}

    public static Objection of(Cause cause) {
        return new Objection(cause, null, null, null);
    }

    public static Objection byRecord(String said) {
        return new Objection(Cause.RECORD, said, null, null);
    }

    public static Objection cannotRun(String lacks) {
        return new Objection(Cause.CANNOT_RUN, Text.harmless(lacks), null, null);
    }

    public static Objection notPayable(String said) {
        return new Objection(Cause.NOT_PAYABLE, Text.harmless(said), null, null);
    }

    public static Objection rivalOf(HostName rival) {
        return new Objection(Cause.RIVALRY, null, rival, null);
    }

    /** What speaks against a host's calibration, if anything does. Until a job has a profile, any will do. */
    public static Optional<Objection> byProfile(Calibration own, @Nullable Sha256 wanted, @Nullable String numerics) {
        if (!own.repeatable()) {
            return Optional.of(of(Cause.NOT_REPEATABLE));
        }
        return Optional.ofNullable(wanted)
                .filter(profile -> !profile.equals(own.profile()))
                .map(profile -> new Profiles(own.profile(), own.numerics(), profile, numerics))
                .map(profiles -> new Objection(Cause.OTHER_PROFILE, null, null, profiles));
    }

    public String words() {
        return switch (cause) {
            case RECORD -> String.valueOf(said);
            case CONVICTED -> "it was convicted in this job";
            case BANNED -> "another job has convicted it";
            case SHUT_OUT -> "it lost too many tasks in a row, and may try again in ten minutes";
            case NOT_REPEATABLE -> "its calibration gave other bits the second time, so its work could not be replayed";
            case OTHER_PROFILE -> words(requireNonNull(profiles));
            case OUTDATED -> "its Assay is too old for this job. Upgrade the host; it keeps its membership and balance";
            case CANNOT_RUN -> "it cannot run the model: " + said;
            case RIVALRY -> "it does not compete with " + rival + ", which holds the request";
            case WASTED_TIME -> "it has lost too much of this request's time";
            case LEFT_TOO_OFTEN -> "it has let go of this request too often";
            case NOT_PAYABLE -> "it cannot be paid on the chain: " + said;
            case ADDRESS_IN_USE ->
                "within a job, a host keeps one address and shares it with no other. Give it a keystore of its own";
            case WASTED_PAY -> "the tasks that it lost have tied up a round's pay on the chain";
            case OWNERS_TROUBLE -> "the owner's side cannot give it work";
        };
    }

    private static String words(Profiles both) {
        return "its numeric profile " + both.own.abbreviated() + " (" + Text.harmless(both.ownNumerics)
                + ") is not the job's " + both.wanted.abbreviated()
                + (both.wantedNumerics == null ? "" : " (" + both.wantedNumerics + ")")
                + ". With training.numerics: exact, machines of any kind agree if their libraries are alike."
                + " Otherwise give it the same --device and --threads, or give it and the coordinator --numerics portable";
    }
}

package dev.assay.workflow.event;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.google.common.base.Joiner;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Suspicion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened. Its fields are evidence, so the name of a record is its {@code type} in JSON for good, and
 * a text in it is only ever a quotation from the history. A reader takes a type that it does not know for no event.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type", defaultImpl = Void.class)
@JsonSubTypes({
    @JsonSubTypes.Type(Event.Assumed.class),
    @JsonSubTypes.Type(Event.AwaitingSites.class),
    @JsonSubTypes.Type(Event.NoSurvey.class),
    @JsonSubTypes.Type(Event.Impostor.class),
    @JsonSubTypes.Type(Event.HostRefused.class),
    @JsonSubTypes.Type(Event.RivalLeft.class),
    @JsonSubTypes.Type(Event.TaskLost.class),
    @JsonSubTypes.Type(Event.Overtaken.class),
    @JsonSubTypes.Type(Event.VerifierOvertaken.class),
    @JsonSubTypes.Type(Event.Excused.class),
    @JsonSubTypes.Type(Event.Unresponsive.class),
    @JsonSubTypes.Type(Event.Reassigned.class),
    @JsonSubTypes.Type(Event.ReplayedInFull.class),
    @JsonSubTypes.Type(Event.Convicted.class),
    @JsonSubTypes.Type(Event.LiarConvicted.class),
    @JsonSubTypes.Type(Event.RolledBack.class),
    @JsonSubTypes.Type(Event.SiteLeftOut.class),
    @JsonSubTypes.Type(Event.SiteAbsent.class),
    @JsonSubTypes.Type(Event.SiteBack.class),
    @JsonSubTypes.Type(Event.NoMetrics.class),
    @JsonSubTypes.Type(Event.NotTested.class),
    @JsonSubTypes.Type(Event.NoTestScore.class),
    @JsonSubTypes.Type(Event.StartKept.class),
    @JsonSubTypes.Type(Event.ChainIsSlow.class)
})
public sealed interface Event {
    String words();

    /** What the owner's side assumed while it made the plan. */
    record Assumed(String said) implements Event {
        @Override
        public String words() {
            return said;
        }
    }

    record AwaitingSites(String dataset, List<HostName> missing, int lacking) implements Event {
        @Override
        public String words() {
            return "sites: waiting for " + lack();
        }

        /** Who has to come, and how to find out who could. */
        public String lack() {
            return Text.harmless(
                    (missing.isEmpty() ? lacking + " more" : Joiner.on(", ").join(missing))
                            + " to come online with --dataset " + dataset
                            + "=PATH. 'assay data list' shows who holds what");
        }
    }

    record NoSurvey(HostName site, TaskLoss loss) implements Event {
        @Override
        public String words() {
            return site + " did not describe its rows: " + loss.words();
        }
    }

    record Impostor(HostName name, String said) implements Event {
        @Override
        public String words() {
            return "a host that calls itself " + name + " gets no work: " + said;
        }
    }

    record HostRefused(HostName host, Objection objection) implements Event {
        @Override
        public String words() {
            return host + " gets no work: " + objection.words();
        }
    }

    record RivalLeft(HostName host, HostName rival) implements Event {
        @Override
        public String words() {
            return host + " drops the request: " + Objection.rivalOf(rival).words();
        }
    }

    record TaskLost(HostName host, TaskPlace place, TaskLoss loss) implements Event {
        @Override
        public String words() {
            return host + " lost its task (" + place + "): " + loss.words();
        }
    }

    record Overtaken(HostName host, TaskPlace place, HostName winner) implements Event {
        @Override
        public String words() {
            return host + " lost its task (" + place + "): it was late, and " + winner + " finished first";
        }
    }

    record VerifierOvertaken(HostName host, TaskPlace place) implements Event {
        @Override
        public String words() {
            return host + " was late with its replay (" + place + "), and another finished first";
        }
    }

    record Excused(HostName host) implements Event {
        @Override
        public String words() {
            return "the owner's side was down, so that does not count against " + host;
        }
    }

    record Unresponsive(HostName host) implements Event {
        @Override
        public String words() {
            return host + " does not answer, and is let go";
        }
    }

    record Reassigned(TaskPlace place, HostName from, HostName to, boolean late) implements Event {
        @Override
        public String words() {
            return place + (late ? ", which is late," : "") + " is reassigned from " + from + " to " + to;
        }
    }

    record ReplayedInFull(HostName host, TaskPlace place, Suspicion suspicion) implements Event {
        @Override
        public String words() {
            return place + ", " + host + " is replayed in full: " + suspicion.words();
        }
    }

    record Convicted(Conviction conviction) implements Event {
        @Override
        public String words() {
            return conviction.host() + " is convicted in round " + conviction.round() + ", shard " + conviction.shard()
                    + ": " + conviction.reason();
        }
    }

    record LiarConvicted(HostName host, int part) implements Event {
        @Override
        public String words() {
            return host + " is convicted: " + reason();
        }

        public String reason() {
            return "it signed a result for part " + part + " that is not the referee's";
        }
    }

    record RolledBack(int round, Cause cause, @Nullable HostName convict) implements Event {
        public enum Cause {
            CONVICTION,
            NEXT_ROUND_FAILED,
            WEIGHTS_LOST
        }

        @Override
        public String words() {
            return "going back to the start of round " + round + ": "
                    + switch (cause) {
                        case CONVICTION -> "it rests on the word of " + convict + " and was not borne out";
                        case NEXT_ROUND_FAILED -> "it was not borne out, and a later round failed";
                        case WEIGHTS_LOST -> "the store has lost the weights that it made";
                    };
        }
    }

    record SiteLeftOut(HostName site, int round, TaskLoss loss) implements Event {
        @Override
        public String words() {
            return site + " is left out of round " + round + ": " + loss.words();
        }
    }

    record SiteAbsent(HostName site) implements Event {
        @Override
        public String words() {
            return site + " has delivered nothing within timeouts.site, so the job goes on without it until it is back";
        }
    }

    record SiteBack(HostName site) implements Event {
        @Override
        public String words() {
            return site + " is back";
        }
    }

    record NoMetrics(String said) implements Event {
        @Override
        public String words() {
            return "there are no metrics, since the model failed to predict: " + said;
        }
    }

    record NotTested() implements Event {
        @Override
        public String words() {
            return "no site has tested the model, so its figures are those of the validation rows";
        }
    }

    record NoTestScore(String said) implements Event {
        @Override
        public String words() {
            return "there is no score on data.test, since the model failed on those rows: " + said;
        }
    }

    record StartKept(String monitor) implements Event {
        @Override
        public String words() {
            return "no round had a better " + Text.harmless(monitor)
                    + " than the starting weights, so keep: best delivers those. Try a lower learning rate";
        }
    }

    record ChainIsSlow() implements Event {
        @Override
        public String words() {
            return "the chain has not confirmed the hosts' reservations for five minutes. The job waits, and the coordinator's log says why";
        }
    }
}

package dev.assay.audit.report;

import dev.assay.audit.ActivityCall;
import dev.assay.audit.RunHistory;
import dev.assay.audit.text.TextTable;
import dev.assay.crypto.Signature;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.owner.Ruling;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.ShardRound;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sets beside each conviction the signed records that it rests on. */
final class Verdicts {
    private final List<RunHistory> runs;

    record Verdict(
            String host,
            String place,
            String reason,
            @Nullable TableView evidence) {}

    /**
     * What one party signed about a shard-round, and where in the histories it stands.
     *
     * @param segments how many the shard-round was cut into, which a dispute raises
     */
    private record Word(
            String who,
            boolean isCommitment,
            int segments,
            List<Boundary> boundaries,
            Signature signature,
            String event) {
        /** The referee's check that the model repeats itself, which runs the same segments twice. */
        boolean isRepetition() {
            return !isCommitment
                    && boundaries.stream()
                                    .filter(boundary -> boundary.index() == 1)
                                    .count()
                            == 2;
        }

        Optional<Boundary> at(int index) {
            return boundaries.stream()
                    .filter(boundary -> boundary.index() == index)
                    .findFirst();
        }
    }

    Verdicts(List<RunHistory> runs) {
        this.runs = runs;
    }

    List<Verdict> of(List<Conviction> convictions) {
        return convictions.stream()
                .map(conviction -> new Verdict(
                        conviction.host().value(),
                        "round " + conviction.round() + ", shard " + conviction.shard(),
                        Text.harmless(conviction.reason()),
                        evidence(conviction)))
                .toList();
    }

    private @Nullable TableView evidence(Conviction conviction) {
        List<Word> words = wordsBefore(conviction);
        int own = lastIndex(words, word -> word.who.equals(conviction.host().value()));
        if (own < 0) {
            return null;
        }
        Word convict = words.get(own);
        if (conviction.offence() != null && conviction.offence().kind() == Offence.Kind.CONTRADICTION) {
            return contradiction(
                    words.stream().filter(word -> word.who.equals(convict.who)).toList());
        }
        int commitment = lastIndex(words.subList(0, own + 1), Word::isCommitment);
        List<Word> heard = words.subList(Math.max(0, commitment), words.size()).stream()
                .filter(word -> word.segments == convict.segments)
                .toList();
        // A trusted host as referee speaks last. After the coordinator, a host may still show that the model repeats.
        int ruling = lastIndex(heard, word -> word.who.equals(Timeline.OWNER));
        Word referee = heard.get(ruling < 0 ? heard.size() - 1 : ruling);
        OptionalInt disputed = convict.boundaries.stream()
                .filter(claim -> !referee.isCommitment
                        && referee.segments == convict.segments
                        && referee.at(claim.index())
                                .filter(truth -> !claim.isBorneOutBy(truth))
                                .isPresent())
                .mapToInt(Boundary::index)
                .findFirst();
        if (disputed.isEmpty()) {
            TextTable table =
                    new TextTable().text("Signed by").hash("Signature").text("In the history");
            table.row(role(convict), convict.signature.hex(), convict.event);
            return new TableView("The signed record", table, "It breaks the protocol by itself, so it took no replay.");
        }
        int index = disputed.getAsInt();
        Boundary truth = referee.at(index).orElseThrow();
        TextTable table = new TextTable()
                .text("Signed by")
                .hash("Weights", "Optimizer")
                .number("Norm")
                .text("Against the referee", "In the history");
        for (Word word : heard) {
            word.at(index)
                    .ifPresent(claim -> table.row(
                            word.equals(referee)
                                    ? word.who + ", as referee"
                                    : word.segments == words.get(0).segments ? role(word) : word.who,
                            claim.weights().abbreviated(),
                            claim.optimizer().abbreviated(),
                            NumberText.brief(claim.norm()),
                            word.equals(referee) ? "" : claim.isBorneOutBy(truth) ? "the same" : "DIFFERS",
                            word.event));
        }
        String piece = convict.segments == words.get(0).segments ? "segment " : "step ";
        return new TableView("What each party signed for the end of " + piece + (index - 1), table, null);
    }

    private static TableView contradiction(List<Word> own) {
        TextTable table = new TextTable().text("Signed by").hash("Signature").text("In the history");
        own.forEach(word -> table.row(word.who, word.signature.hex(), word.event));
        return new TableView(
                "The signed records", table, "Two of them differ on the same steps, so it took no referee.");
    }

    /** What was signed about the shard-round, in the order in which it was asked for, until the host was banned. */
    private List<Word> wordsBefore(Conviction conviction) {
        String place = "round " + conviction.round() + ", shard " + conviction.shard();
        List<Word> words = new ArrayList<>();
        for (RunHistory run : runs) {
            for (ActivityCall call : run.allCalls().toList()) {
                if (call.bans(conviction.host())) {
                    return words;
                }
                if (call.closing() != null && (call.summary() + ",").startsWith(place + ",")) {
                    word(call, run.file() + ", event " + call.closing().getEventId())
                            .filter(word -> !word.isRepetition())
                            .ifPresent(words::add);
                }
            }
        }
        return words;
    }

    private static Optional<Word> word(ActivityCall call, String event) {
        String who = HostName.ofQueue(call.queue()).map(HostName::value).orElse(Timeline.OWNER);
        BiFunction<ShardRound, Replay, Word> replayed =
                (work, replay) -> new Word(who, false, work.segments(), replay.boundaries(), replay.signature(), event);
        return switch (call.type()) {
            case "Train" ->
                call.answer(HostActivities.Trained.class)
                        .map(HostActivities.Trained::commitment)
                        .map(signed -> new Word(
                                who,
                                true,
                                call.argument(0, HostActivities.TrainTask.class)
                                        .work()
                                        .segments(),
                                signed.boundaries(),
                                signed.signature(),
                                event));
            case "Replay" -> {
                var task = call.argument(0, HostActivities.ReplayTask.class);
                // One that only makes a checkpoint says nothing that is in dispute.
                yield call.answer(HostActivities.Replayed.class)
                        .filter(answer -> task.boundaries() == null)
                        .map(answer -> replayed.apply(task.work(), answer.replay()));
            }
            case "Referee" ->
                call.answer(Ruling.class)
                        .map(Ruling::replay)
                        .map(replay -> replayed.apply(
                                call.argument(1, Assignment.class).work(), replay));
            default -> Optional.empty();
        };
    }

    private static String role(Word word) {
        return word.who + (word.isCommitment ? ", as trainer" : ", as verifier");
    }

    private static int lastIndex(List<Word> words, Predicate<Word> wanted) {
        return IntStream.range(0, words.size())
                .filter(index -> wanted.test(words.get(index)))
                .max()
                .orElse(-1);
    }
}

package dev.assay.dataset.rows;

import dev.assay.dataset.files.Excerpt;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files of a dataset of records or tables, by what they are for. A folder's are told apart by their names, as on the Hugging
 * Face hub.
 *
 * @param heldOut the validation split or the test split
 */
public record SplitFiles(List<Path> train, List<Path> heldOut, List<String> notes) {
    /** What Hugging Face's libraries save beside the rows. */
    private static final Set<String> METADATA =
            Set.of("dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json", "config.json");

    private static final Pattern SHARD = Pattern.compile("(.*)-\\d+-of-\\d+.*");
    private static final Pattern SUFFIX = Pattern.compile("\\.[a-z]+(\\.gz)?$");
    private static final Pattern SPLIT_WORD = Pattern.compile(
            "(?<![a-z])(?:(train|training)|(validation|valid|val|dev)|(test|testing|eval|evaluation))(?![a-z])");

    private enum Role {
        TRAIN,
        VALIDATION,
        TEST,
        UNNAMED
    }

    /** The series is what the shards of one split have in common, and other subsets and copies do not. */
    private record Member(Source.Entry entry, Role role, String series) {}

    /** The predicate tells the files of the format by their names. */
    public static boolean areIn(Source folder, Predicate<Path> named) {
        return !members(folder, named).isEmpty();
    }

    /** Whether a file is named for a split, and to train on for the training split. */
    public static boolean areNamedIn(Source folder, Predicate<Path> named) {
        return members(folder, named).stream()
                .anyMatch(member -> folder.model() == null ? member.role == Role.TRAIN : member.role != Role.UNNAMED);
    }

    /** Where there is a validation split and a test split, one is left out. */
    public static SplitFiles of(Source source, Predicate<Path> named, boolean testFirst) {
        if (!source.isFolder()) {
            return new SplitFiles(List.of(source.path()), List.of(), List.of());
        }
        List<Member> all = members(source, named);
        if (all.isEmpty()) {
            throw source.refuse(
                    "the folder has no JSONL, Parquet, CSV or TSV files",
                    "Name a folder with files such as train.jsonl, or the file itself.");
        }
        List<Member> train = split(all, Role.TRAIN, Role.UNNAMED, source);
        List<Member> heldOut = testFirst
                ? split(all, Role.TEST, Role.VALIDATION, source)
                : split(all, Role.VALIDATION, Role.TEST, source);
        if (train.isEmpty() && source.model() == null) {
            throw source.refuse(
                    "the folder has no training split, only " + names(all),
                    "Add a file such as train.jsonl, or set data.path to the file to train on.");
        }
        List<String> notes = new ArrayList<>();
        notes.add("Took " + names(train) + " to train on"
                + (heldOut.isEmpty() ? "." : ", and " + names(heldOut) + " as the held-out rows."));
        List<Member> unused = new ArrayList<>(all);
        unused.removeAll(new HashSet<>(train));
        unused.removeAll(new HashSet<>(heldOut));
        if (!unused.isEmpty()) {
            notes.add("Left out " + names(unused) + ".");
        }
        return new SplitFiles(paths(train), paths(heldOut), notes);
    }

    public List<Path> all() {
        return Stream.concat(train.stream(), heldOut.stream()).toList();
    }

    /** Two subsets, or one saved twice, would be joined without the user's knowing. */
    private static List<Member> split(List<Member> all, Role first, Role otherwise, Source folder) {
        Role role = all.stream().anyMatch(member -> member.role == first) ? first : otherwise;
        List<Member> split = all.stream().filter(member -> member.role == role).toList();
        for (Member member : split) {
            if (!member.series.equals(split.get(0).series)) {
                throw folder.refuse(
                        names(List.of(split.get(0))) + " and " + names(List.of(member))
                                + " look like different subsets or copies of one split",
                        "Set data.path to one subset's folder or file, or move the other away.");
            }
        }
        return split;
    }

    private static List<Member> members(Source folder, Predicate<Path> named) {
        return folder.tree().get().stream()
                .filter(entry ->
                        entry.names().stream().noneMatch(name -> name.startsWith(".") || name.startsWith("__")))
                .filter(entry -> named.test(entry.file()))
                .filter(entry -> !METADATA.contains(Source.lowerCaseName(entry.file())))
                .map(SplitFiles::member)
                // Any folder may hold some JSON, so that alone does not make it one of records.
                .filter(member ->
                        folder.asksForRecords() || member.role != Role.UNNAMED || !member.series.endsWith(".json"))
                .toList();
    }

    /** The outermost name with a split's word in it decides. */
    private static Member member(Source.Entry entry) {
        String suffix = SUFFIX.matcher(Source.lowerCaseName(entry.file()))
                .results()
                .findFirst()
                .orElseThrow()
                .group();
        List<String> names = entry.names();
        for (int depth = 0; depth < names.size(); depth++) {
            String name = names.get(depth).toLowerCase(Locale.ROOT);
            Matcher word = SPLIT_WORD.matcher(name);
            if (word.find()) {
                Role role = word.group(1) != null ? Role.TRAIN : word.group(2) != null ? Role.VALIDATION : Role.TEST;
                Matcher shard = SHARD.matcher(name);
                return new Member(
                        entry, role, names.subList(0, depth) + (shard.matches() ? shard.group(1) : "") + suffix);
            }
        }
        return new Member(entry, Role.UNNAMED, suffix);
    }

    private static String names(List<Member> members) {
        return Excerpt.of(members.stream().map(member -> member.entry.path()).toList());
    }

    private static List<Path> paths(List<Member> members) {
        return members.stream().map(member -> member.entry.file()).toList();
    }
}

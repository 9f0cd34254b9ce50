package dev.assay.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The Markdown pages of the repository. */
public final class Manual {
    public static final Path ROOT = Path.of("..");

    private static final Pattern SHELL_BLOCK = Pattern.compile("(?ms)(^<!-- not run: [^\n]+ -->\n)?^```sh\n(.*?)^```$");

    /** Commands in a page. Those that a test cannot run say why, in a comment above them. */
    public record Block(Path page, String script, boolean runnable) {}

    private Manual() {}

    /** The README first. */
    public static List<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>(List.of(ROOT.resolve("README.md")));
        for (String folder : List.of("docs", "examples")) {
            try (Stream<Path> files = Files.walk(ROOT.resolve(folder), 2)) {
                files.filter(file -> file.toString().endsWith(".md")).sorted().forEach(pages::add);
            }
        }
        return pages;
    }

    public static List<Block> blocks() throws IOException {
        List<Block> blocks = new ArrayList<>();
        for (Path page : pages()) {
            SHELL_BLOCK
                    .matcher(Files.readString(page))
                    .results()
                    .forEach(found -> blocks.add(new Block(page, found.group(2), found.group(1) == null)));
        }
        return blocks;
    }
}

package dev.assay.executor.pytorch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.assay.executor.FileExecutor;
import dev.assay.executor.InvalidModelException;
import dev.assay.executor.process.Sandbox;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which files travel, and what is refused before any does. */
class ModelFilesTest {
    private static final Map<String, Object> PROJECT = Map.of("project", "src", "file", "src/train.py");

    private final FileExecutor pytorch = new PyTorchExecutor("no-such-python", Sandbox.OFF);
    private final FileExecutor huggingFace = new HuggingFaceExecutor("no-such-python", Sandbox.OFF);

    @TempDir
    Path folder;

    @Test
    void aProjectLeavesOutWhatGitIgnoresAndWhatIsHidden() throws IOException {
        create(
                "src/train.py",
                "src/a.log",
                "src/keep.log",
                "src/runs/x.py",
                "src/deep/runs.py",
                "src/deep/local.py",
                "src/local.py",
                "src/.env",
                "src/out/result.json",
                "src/out/audit.zip",
                "src/__pycache__/t.pyc");
        Files.writeString(folder.resolve(".gitignore"), "\ufeff*.log\r\nruns/\r\n");
        Files.writeString(folder.resolve("src/.gitignore"), "!keep.log\n/local.py\n");

        assertThat(files(pytorch, PROJECT).get("project"))
                .containsOnlyKeys("train.py", "keep.log", "deep/runs.py", "deep/local.py");
        assertThat(files(pytorch, Map.of("file", "src/train.py")).get("project"))
                .containsOnlyKeys("train.py");
        assertRefused(
                pytorch,
                Map.of("project", "src", "file", "src/local.py"),
                "model.file",
                "not among the project's files");
    }

    @Test
    void aProjectThatIsTooLargeIsRefusedByItsLargestFile() throws IOException {
        create("src/train.py");
        try (RandomAccessFile large =
                new RandomAccessFile(folder.resolve("src/weights.pt").toFile(), "rw")) {
            large.setLength(65 << 20);
        }

        assertRefused(pytorch, PROJECT, "model.project", "such as weights.pt");
    }

    @Test
    void requirementsArePinsAndNothingElse() throws IOException {
        Path file = folder.resolve("requirements.txt");
        Files.writeString(
                file,
                "\ufeff# pinned\r\nEin_Ops[all]==0.8.1 \\\r\n  --hash=sha256:" + "a".repeat(64)
                        + " # why\r\ncolorama==0.4.6 ; sys_platform == 'win32'\r\n",
                StandardCharsets.UTF_16LE);

        assertThat(Requirements.read(file).pins())
                .map(pin -> pin.name() + " " + pin.version() + " " + pin.conditional())
                .containsExactly("ein-ops 0.8.1 false", "colorama 0.4.6 true");
        for (String line : List.of(
                "einops",
                "einops>=0.8",
                "-e .",
                "--index-url http://127.0.0.1:1",
                "own @ file:///own",
                "a==1 ; x --no-binary :all:",
                "a==1 --config-settings=x")) {
            Files.writeString(file, line);
            assertThatThrownBy(() -> Requirements.read(file)).as(line).hasMessageContaining("is no pinned package");
        }
    }

    @Test
    void aBaseBringsNeitherCodeNorPickles() throws IOException {
        create("base/config.json", "base/modeling_own.py", "base/pytorch_model.bin", "base/tokenizer.json");
        assertRefused(huggingFace, Map.of("base", "base"), "model.base", "loads no pickle");

        create("base/model-1.safetensors", "base/model-2.safetensors");

        assertThat(files(huggingFace, Map.of("base", "base")).get("base"))
                .containsOnlyKeys("config.json", "tokenizer.json", "model-1.safetensors", "model-2.safetensors");
    }

    @Test
    void aModelThatTrainedWholeIsSavedWithItsOwnTypeAndClassesAndNoAdapter() throws IOException {
        Files.writeString(
                folder.resolve("config.json"), "{\"torch_dtype\": \"bfloat16\", \"id2label\": {\"0\": \"old\"}}");

        FileExecutor.SavedModel saved = huggingFace
                .save(
                        Map.of("base", "a/b", "task", "textClassification"),
                        List.of("no", "yes"),
                        () -> Map.of("base", folder))
                .orElseThrow();

        assertThat(new ObjectMapper().readTree(saved.beside().get("config.json")))
                .hasToString(
                        "{\"id2label\":{\"0\":\"no\",\"1\":\"yes\"},\"dtype\":\"float32\",\"label2id\":{\"no\":0,\"yes\":1}}");
        assertThat(saved.misleading()).containsExactly("adapter_config.json");
    }

    @Test
    void anAdaptersTokenizerNamesItsClassSinceNoConfigLiesBesideIt() throws IOException {
        Files.writeString(folder.resolve("config.json"), "{}");
        Map<String, Object> definition = Map.of("base", "a/b", "lora", Map.of(), "tokenizerClass", "GPT2Tokenizer");

        Map<String, byte[]> files = huggingFace
                .save(definition, List.of(), () -> Map.of("base", folder))
                .orElseThrow()
                .beside();

        assertThat(files).containsOnlyKeys("adapter_config.json", "tokenizer_config.json");
        assertThat(files.get("tokenizer_config.json")).asString(UTF_8).contains("GPT2Tokenizer");
    }

    @Test
    void aBadSettingIsNamedBeforeAnythingIsFetched() {
        assertRefused(huggingFace, Map.of(), "model.base", "Name the pretrained model");
        assertRefused(huggingFace, Map.of("base", "./missing"), "model.base", "There is no folder");
        assertRefused(huggingFace, Map.of("base", "a/b", "task", "causalLM"), "model.task", "Did you mean 'causalLm'?");
        assertRefused(huggingFace, Map.of("base", "a/b", "lora", Map.of("r", 0)), "model.lora.r", "from 1 to 4096");
        assertRefused(
                huggingFace,
                Map.of("base", "a/b", "lora", Map.of("target_modules", List.of())),
                "model.lora.target_modules",
                "Did you mean 'targetModules'?");
    }

    private void create(String... names) throws IOException {
        for (String name : names) {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.createFile(folder.resolve(name));
        }
    }

    private Map<String, Map<String, Path>> files(FileExecutor executor, Map<String, Object> definition) {
        return executor.files(definition, folder::resolve, line -> {});
    }

    private void assertRefused(FileExecutor executor, Map<String, Object> definition, String place, String words) {
        assertThatThrownBy(() -> files(executor, definition))
                .isInstanceOfSatisfying(
                        InvalidModelException.class,
                        refusal -> assertThat(refusal.place()).isEqualTo(place))
                .hasMessageContaining(words);
    }
}

package dev.assay.executor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {
    private static final List<String> KNOWN = List.of("seed", "rounds", "learningRate", "batchSize");

    @ParameterizedTest
    @CsvSource({"round,rounds", "rouunds,rounds", "ruonds,rounds", "SEED,seed", "batch_size,batchSize", "learning,"})
    void nearNameIsSuggestedAndAFarOneIsNot(String unknown, String nearest) {
        assertThat(Spelling.suggest(unknown, KNOWN))
                .isEqualTo(
                        nearest == null
                                ? "Use one of: batchSize, learningRate, rounds, seed."
                                : "Did you mean '" + nearest + "'?");
    }

    @Test
    void shortNameMayBeTwoEditsAway() {
        assertThat(Spelling.suggest("sxxd", KNOWN)).isEqualTo("Did you mean 'seed'?");
        assertThat(Spelling.suggest("sxxx", KNOWN)).startsWith("Use one of");
        assertThat(Spelling.suggest("", KNOWN)).startsWith("Use one of");
    }

    @Test
    void longNameMayBeAThirdWrong() {
        assertThat(Spelling.suggest("learningxxxx", KNOWN)).isEqualTo("Did you mean 'learningRate'?");
        assertThat(Spelling.suggest("learninxxxxx", KNOWN)).startsWith("Use one of");
    }

    @Test
    void tieGoesToTheFirstInTheAlphabetWhateverTheOrder() {
        assertThat(Spelling.suggest("mix", List.of("min", "max"))).isEqualTo("Did you mean 'max'?");
        assertThat(Spelling.suggest("mix", List.of("max", "min"))).isEqualTo("Did you mean 'max'?");
    }
}

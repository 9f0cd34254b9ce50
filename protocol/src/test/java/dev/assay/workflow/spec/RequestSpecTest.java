package dev.assay.workflow.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.workflow.Examples;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestSpecTest {
    @Test
    void onlyThePackedInputIsNeeded() throws IOException {
        assertThat(parse("'version': " + RequestSpec.VERSION))
                .isEqualTo(new RequestSpec(
                        Examples.UPLOAD,
                        null,
                        2,
                        0,
                        0,
                        false,
                        1,
                        8,
                        600_000,
                        new JobSpec.Timeouts(10_000, 86_400_000),
                        null));
    }

    @Test
    void itHoldsAtLeastAsManyHostsAsItWaitsFor() throws IOException {
        assertThat(parse("'hosts': {'min': 12}").mostHosts()).isEqualTo(12);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'packed': null | packed
            'packed': 'rows.csv' | packed
            'agre': 2 | agre
            'agree': 9 | agree
            'reward': 1000000000000001 | reward
            'publish': 'yes' | publish
            'hosts': {'min': 3, 'max': 2} | hosts.max
            'expires': '999ms' | expires
            """)
    void mistakeIsRefusedWithItsPlace(String keys, String place) {
        assertThatThrownBy(() -> parse(keys))
                .isInstanceOfSatisfying(
                        InvalidJobException.class,
                        refusal -> assertThat(refusal.place()).isEqualTo(place));
    }

    private static RequestSpec parse(String keys) throws IOException {
        ObjectNode request = (ObjectNode) Json.MAPPER.readTree("{" + keys.replace('\'', '"') + "}");
        request.putIfAbsent("packed", Json.MAPPER.valueToTree(Examples.UPLOAD));
        return RequestSpec.parse(request);
    }
}

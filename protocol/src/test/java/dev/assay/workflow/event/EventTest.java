package dev.assay.workflow.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobStatus.Note;
import org.junit.jupiter.api.Test;

class EventTest {
    @Test
    void everyEventCanBeReadBack() {
        assertThat(Event.class.getAnnotation(JsonSubTypes.class).value())
                .<Class<?>>extracting(JsonSubTypes.Type::value)
                .containsExactlyInAnyOrder(Event.class.getPermittedSubclasses());
    }

    @Test
    void noteIsWrittenWithItsFactsAndReadInTodaysWords() {
        var event =
                new Event.TaskLost(new HostName("a"), new TaskPlace(2, 1, null), TaskLoss.of(TaskLoss.Cause.DEADLINE));
        String facts =
                "'event':{'type':'TaskLost','host':'a','place':{'round':2,'shard':1},'loss':{'cause':'DEADLINE'}}";

        assertThat(new String(Json.bytes(new Note(1, "", event)), UTF_8).replace('"', '\''))
                .isEqualTo("{'number':1,'text':'" + event.words() + "'," + facts + "}");
        assertThat(read("{'number':1,'text':'older words'," + facts + "}"))
                .isEqualTo(new Note(1, event.words(), event));
    }

    @Test
    void eventWithoutFieldsSurvivesJson() {
        Note note = new Note(1, "", new Event.NotTested());
        assertThat(Json.parse(Json.bytes(note), Note.class)).isEqualTo(note);
    }

    @Test
    void noteOfAnOlderOrANewerReleaseKeepsItsWords() {
        assertThat(read("{'number':1,'text':'words'}")).isEqualTo(new Note(1, "words"));
        assertThat(read("{'number':1,'text':'words','event':{'type':'Unheard','of':1}}"))
                .isEqualTo(new Note(1, "words"));
    }

    @Test
    void hostsReportIsOneShortLineInANote() {
        TaskLoss loss = new TaskLoss(TaskLoss.Cause.ERROR, "\u001b[2J\n".repeat(1_000)).brief();
        assertThat(loss.words()).hasSizeLessThan(1_500).doesNotContain("\u001b", "\n");
    }

    private static Note read(String json) {
        return Json.parse(json.replace('\'', '"').getBytes(UTF_8), Note.class);
    }
}

package io.filebus.web.designer;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.project.Documents;
import io.filebus.project.Project;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChoicesTest {
    @Test
    void anOutputFileIsOfferedOnlyTheTypesThatCanBeWritten() {
        Project project = Documents.read("""
                {"operators": [
                  {"name": "in", "type": "inputFile", "connection": "inbox"},
                  {"name": "out", "type": "outputFile", "from": "in", "connection": "outbox", "fileName": "a.csv"}]}""", Project.class);
        var draft = new Draft(project);
        var choices = new Choices(draft, project, List.of(), bus -> List.of());
        Node read = draft.operators().get(0).child("format");
        Node written = draft.operators().get(1).child("format");
        assertThat(choices.of(read, read.key("type"))).isEmpty();
        assertThat(choices.of(written, written.key("type")))
                .containsExactly("csv", "fixed", "xlsx", "json", "jsonl", "xml", "text", "binary");
    }
}

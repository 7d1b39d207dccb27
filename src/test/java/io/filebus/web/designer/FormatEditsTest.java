package io.filebus.web.designer;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.layout.DetectedKeys;
import io.filebus.layout.Format;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;

class FormatEditsTest {
    private final Format found =
            DetectedKeys.mark(Format.UNKNOWN.withEncoding("windows-1250").withFooterRows(1), Format.UNKNOWN, false);

    private static Format saved(Node node) {
        return node.read(Format.class, new ArrayList<>());
    }

    @Test
    void anEditStatesAKeyEvenWithTheValueThatWasFound() {
        Node node = Node.of(found);
        var edits = new FormatEdits(node);
        assertThat(edits.stated()).isEqualTo(Format.UNKNOWN);
        edits.edited("footerRows");
        assertThat(saved(node).stated()).isEqualTo(Format.UNKNOWN.withFooterRows(1));
    }

    @Test
    void whatDetectionFillsInStaysMarked() {
        Node node = Node.of(Format.UNKNOWN);
        var edits = new FormatEdits(node);
        edits.fill(found);
        assertThat(saved(node)).isEqualTo(found);
        assertThat(edits.names()).doesNotContain("detected");
    }
}

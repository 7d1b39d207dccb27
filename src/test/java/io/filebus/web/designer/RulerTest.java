package io.filebus.web.designer;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.web.designer.Ruler.Span;
import java.util.List;
import org.junit.jupiter.api.Test;

class RulerTest {
    private final Ruler ruler = Ruler.of(List.of("Sit Qty", "JOÃO  7", "WAW  12"), Format.UNKNOWN, List.of());

    @Test
    void setsAndClearsBoundaries() {
        assertThat(ruler.toggle(4).toggle(2).spans()).containsExactly(new Span(0, 2), new Span(2, 4), new Span(4, 7));
        assertThat(ruler.toggle(4).toggle(2).toggle(4).spans()).containsExactly(new Span(0, 2), new Span(2, 7));
        assertThat(ruler.toggle(0).toggle(99).spans()).isEmpty();
    }

    @Test
    void namesFieldsByTheHeader() {
        assertThat(ruler.toggle(4).columns(1)).extracting(Column::name).containsExactly("Sit", "Qty");
        assertThat(ruler.toggle(4).columns(null).getLast())
                .extracting(Column::name, Column::start, Column::width, Column::align)
                .containsExactly("field2", 5, 3, Column.Align.RIGHT);
    }

    @Test
    void showsALetterAsWideAsItsBytes() {
        Format inBytes = Format.UNKNOWN.withWidthUnit(Format.WidthUnit.BYTES);
        assertThat(Ruler.of(List.of("JOÃO012"), inBytes, List.of()).text()).isEqualTo("········10\nJOÃ·O012");
    }
}

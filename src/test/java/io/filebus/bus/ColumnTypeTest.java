package io.filebus.bus;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ColumnTypeTest {
    @Test
    void hasTheArticleThatItsNameNeeds() {
        assertThat(ColumnType.values())
                .extracting(ColumnType::withArticle)
                .contains("an Instant", "an Integer", "a Date", "a String");
    }
}

package io.filebus.pickup;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class FeedOrderTest {
    @Test
    void namesAreInOrderWithNumbersAsNumbers() {
        List<String> names = List.of(
                "0",
                "2.csv",
                "010.csv",
                "a",
                "a-1",
                "A2",
                "a2_9",
                "a02_10",
                "a10",
                "a99999999999999999999",
                "a100000000000000000000",
                "a_1",
                "B1");
        for (int one = 0; one < names.size(); one++) {
            for (int other = 0; other < names.size(); other++) {
                assertThat(Integer.signum(FeedOrder.compareNames(names.get(one), names.get(other))))
                        .as("%s and %s", names.get(one), names.get(other))
                        .isEqualTo(Integer.compare(one, other));
            }
        }
    }

    @Test
    void zerosInFrontAndLetterCaseDoNotCount() {
        assertThat(FeedOrder.compareNames("Day007.CSV", "day7.csv")).isZero();
    }
}

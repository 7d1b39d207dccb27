package io.filebus.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BudgetTest {
    private static final long MB = 1 << 20;

    /** The turn is 100 MB. */
    private final Budget budget = new Budget(120 * MB + 1);

    private final ExecutorService threads = Executors.newFixedThreadPool(8);

    @AfterEach
    void stop() {
        threads.shutdownNow();
    }

    private static Share step(Share share, long megabytes) {
        return share.call(() -> {
            Memory.step(megabytes * MB);
            return share;
        });
    }

    @Test
    void smallWorkNeverAsks() {
        step(budget.open(), 100);
        step(budget.open(), 12);
        assertThat(budget.used()).isEqualTo(100 * MB);

        step(budget.open(), 6);

        assertThat(budget.used()).isEqualTo(100 * MB);
        assertThatThrownBy(() -> step(budget.open(), 7)).hasMessageContaining("Other work");
    }

    @Test
    void holdsAddUpAndOnlyTheLargestStepCounts() {
        try (Share share = budget.open()) {
            Hold first = share.call(Memory::hold);
            first.need(10 * MB);
            share.call(Memory::hold).need(20 * MB);
            step(step(share, 30), 25);
            assertThat(budget.used()).isEqualTo(60 * MB - Share.FREE);

            first.close();
            step(share, 40);
            assertThat(budget.used()).isEqualTo(60 * MB - Share.FREE);
        }
        assertThat(budget.used()).isZero();
    }

    @Test
    void aHoldFromBeforeTheShareWasEmptiedGivesNothingBack() {
        Share share = budget.open();
        Hold old = share.call(Memory::hold);
        old.need(50 * MB);
        share.empty();

        old.close();
        step(share, 30);

        assertThat(budget.used()).isEqualTo(30 * MB - Share.FREE);
    }

    @Test
    void theTurnGoesInTheOrderOfAskingAndNoNewcomerTakesItsRoom() {
        Share running = step(budget.open(), 60);
        List<Integer> order = new CopyOnWriteArrayList<>();
        for (int place = 1; place <= 3; place++) {
            int own = place;
            threads.execute(() -> {
                try (Share turn = budget.awaitTurn(() -> {})) {
                    step(turn, 100);
                    order.add(own);
                }
            });
            await().until(() -> budget.waiting() == own);
        }
        assertThatThrownBy(() -> step(budget.open(), 30)).hasMessageContaining("Other work");
        assertThat(order).isEmpty();

        running.close();

        await().untilAsserted(() -> assertThat(order).containsExactly(1, 2, 3));
    }

    @Test
    void aWaitThatIsCancelledMakesWayForTheNext() throws Exception {
        Share first = budget.awaitTurn(() -> {});
        var cancelled = new AtomicBoolean();
        Future<Share> second = threads.submit(() -> budget.awaitTurn(() -> {
            if (cancelled.get()) {
                throw new CancellationException();
            }
        }));
        await().until(() -> budget.waiting() == 1);
        Future<Share> third = threads.submit(() -> budget.awaitTurn(() -> {}));

        cancelled.set(true);
        assertThatThrownBy(second::get).hasCauseInstanceOf(CancellationException.class);
        first.close();

        third.get().close();
        assertThat(budget.used() + budget.waiting()).isZero();
    }

    @Test
    void onlyAFewCallsWait() throws Exception {
        Share turn = budget.awaitTurn(() -> {});
        Callable<Boolean> large = () -> budget.call(() -> {
            Memory.step(50 * MB);
            return true;
        });
        List<Future<Boolean>> waiting =
                Stream.generate(() -> threads.submit(large)).limit(8).toList();
        await().until(() -> budget.waiting() == 8);

        assertThatThrownBy(large::call).hasMessageContaining("Try again later");

        turn.close();
        for (Future<Boolean> call : waiting) {
            assertThat(call.get()).isTrue();
        }
    }

    @Test
    void spareMemoryIsLimitedAndGoesBackWhenWorkWaits() throws Exception {
        Hold ahead = budget.open().call(Memory::hold);
        assertThat(ahead.wish(30 * MB)).isFalse();
        assertThat(ahead.wish(20 * MB)).isTrue();
        Future<Share> waiter = threads.submit(() -> budget.awaitTurn(() -> {}));
        step(waiter.get(), 100);
        assertThat(ahead.wish(MB)).isTrue();
        assertThat(ahead.wish(20 * MB)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(longs = {101, 200, 450, 5000})
    void whatCanNeverFitNamesAHeapInWhichItDoes(long megabytes) {
        long heap = Budget.heapFor(megabytes * MB);

        assertThatThrownBy(() -> budget.call(() -> {
                    Memory.step(megabytes * MB);
                    return true;
                }))
                .hasMessageContaining("-Xmx" + heap / MB + "m");
        assertThat(Budget.ofHeap(heap).turn()).isGreaterThanOrEqualTo(megabytes * MB);
        assertThat(Budget.ofHeap(heap * 3 / 4).turn()).isLessThan(megabytes * MB);
    }

    @Test
    void workThatGrowsSideBySideAllEndsWithinTheBudget() throws Exception {
        var inUse = new AtomicLong();
        var most = new AtomicLong();
        List<Callable<Long>> all = new ArrayList<>();
        new Random(1).longs(40, 1, 101).forEach(need -> all.add(() -> budget.call(() -> grow(need, inUse, most))));

        for (Future<Long> ended : threads.invokeAll(all)) {
            assertThat(ended.get()).isPositive();
        }

        assertThat(most.get()).isBetween(50 * MB, budget.total());
        assertThat(budget.used()).isZero();
    }

    /** Counts what it uses beyond what is free. */
    private static long grow(long megabytes, AtomicLong inUse, AtomicLong most) {
        long counted = 0;
        try (Hold hold = Memory.hold()) {
            for (long bytes = MB; bytes <= megabytes * MB; bytes += MB) {
                hold.need(bytes);
                if (bytes > Share.FREE) {
                    counted += MB;
                    most.accumulateAndGet(inUse.addAndGet(MB), Math::max);
                }
                LockSupport.parkNanos(1000);
            }
            return megabytes;
        } finally {
            inUse.addAndGet(-counted);
        }
    }
}

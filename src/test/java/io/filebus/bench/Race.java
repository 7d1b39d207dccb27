package io.filebus.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Times contenders in turns, so that the noise of the machine falls on all alike, and gives each one's median. */
final class Race {
    private static final int WARM_UPS = 2;
    private static final int ROUNDS = Integer.getInteger("rounds", 5);

    private static boolean headed;

    private Race() {}

    /** Sets a round up, untimed, and returns the part to time. */
    interface Contender {
        Timed prepare() throws Exception;
    }

    interface Timed {
        void run() throws Exception;

        /** Checks the result, untimed. */
        default void verify() throws Exception {}

        default Timed then(Timed check) {
            Timed work = this;
            return new Timed() {
                @Override
                public void run() throws Exception {
                    work.run();
                }

                @Override
                public void verify() throws Exception {
                    check.run();
                }
            };
        }
    }

    /** The median seconds of each. */
    static double[] seconds(Contender... contenders) throws Exception {
        double[][] times = new double[contenders.length][ROUNDS];
        for (int round = -WARM_UPS; round < ROUNDS; round++) {
            for (int each = 0; each < contenders.length; each++) {
                Timed timed = contenders[each].prepare();
                long start = System.nanoTime();
                timed.run();
                times[each][Math.max(round, 0)] = (System.nanoTime() - start) / 1e9;
                timed.verify();
            }
        }
        return Arrays.stream(times).mapToDouble(Race::median).toArray();
    }

    static double median(double[] values) {
        return Arrays.stream(values)
                .sorted()
                .skip(values.length / 2)
                .findFirst()
                .orElseThrow();
    }

    /** Prints a row of the table: how many times as fast Filebus is as the baseline. */
    static void report(String work, double seconds, String baseline, double baselineSeconds) {
        if (!headed) {
            System.out.println("| Work | Seconds | Baseline | Its seconds | Times as fast |\n|---|---|---|---|---|");
            headed = true;
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | %.3f | %s | %.3f | %.2f |%n",
                work,
                seconds,
                baseline,
                baselineSeconds,
                baselineSeconds / seconds);
    }

    /** Runs a program to its end, which must be a success. */
    static void execute(Object... command) throws IOException, InterruptedException {
        assertThat(quiet(command).start().waitFor()).as("%s", List.of(command)).isZero();
    }

    static ProcessBuilder quiet(Object... command) {
        return new ProcessBuilder(Arrays.stream(command).map(String::valueOf).toList())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
    }
}

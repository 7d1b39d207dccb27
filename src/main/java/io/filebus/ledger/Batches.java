package io.filebus.ledger;

import java.util.List;
import org.apache.commons.collections4.ListUtils;

/** Cuts long lists down to what one transaction  should have. */
public final class Batches {
    /** The most records that one transaction changes. */
    public static final int SIZE = 1000;

    private Batches() {}

    public static <T> List<List<T>> of(List<T> all) {
        return ListUtils.partition(all, SIZE);
    }
}

package io.filebus.ledger;

import io.filebus.bus.Block;
import io.filebus.bus.BlockCodec;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;

/** One block that an output was given. It is seen only once its load has committed, and only if it is kept. */
@Entity
@Table(name = "bus_block")
@SuppressWarnings("UnusedVariable") // Queries read the fields that no method does.
public class BusBlock extends Numbered {
    @Column(name = "load_id")
    private long loadId;

    private String operator;

    /** Its place among the blocks of its load. */
    private int place;

    /** A block of the stored bus. Any other only waits here until it is published. */
    private boolean kept;

    @Column(name = "row_count")
    private int rows;

    private byte[] content;

    protected BusBlock() {}

    /** {@code content} is what {@link BlockCodec} has made of the rows. */
    public BusBlock(long loadId, String output, boolean kept, int place, int rows, byte[] content) {
        this.loadId = loadId;
        this.operator = output;
        this.place = place;
        this.kept = kept;
        this.rows = rows;
        this.content = content;
    }

    public Block block() {
        return BlockCodec.decode(content);
    }

    public String operator() {
        return operator;
    }

    public int rows() {
        return rows;
    }

    public int bytes() {
        return content.length;
    }
}

package io.filebus.engine.model;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** A table in one of the databases. */
record TableSink(String name, String database, TableMode mode, Origin origin) implements Sink {
    /** Who made the table. One that was there before is too narrow for a long kind. */
    enum Origin {
        FILEBUS,
        OWNER_WITH_LOAD_ID,
        OWNER_WITHOUT_LOAD_ID
    }

    private static final int NARROW = 3;

    @Override
    public String json() {
        return "'type': 'outputTable', 'connection': '%s', 'table': '%s', 'mode': '%s'%s"
                .formatted(database, name, mode.word, mode.keyed ? ", 'key': ['id']" : "");
    }

    @Override
    public void prepare(World world) throws SQLException {
        if (origin != Origin.FILEBUS) {
            world.databases.execute(
                    database,
                    "CREATE TABLE IF NOT EXISTS %s (id BIGINT%s, kind VARCHAR(%d), qty BIGINT%s)"
                            .formatted(
                                    name,
                                    mode.keyed ? " PRIMARY KEY" : "",
                                    NARROW,
                                    origin == Origin.OWNER_WITH_LOAD_ID ? ", filebus_load_id UUID" : ""));
        }
    }

    @Override
    public boolean fits(List<Row> rows) {
        return origin == Origin.FILEBUS
                || rows.stream().allMatch(row -> row.kind().length() <= NARROW);
    }

    @Override
    public void load(List<Row> held, List<Row> rows) {
        mode.load(held, rows);
    }

    @Override
    public boolean appends() {
        return mode == TableMode.APPEND;
    }

    @Override
    public boolean replaces() {
        return mode == TableMode.REPLACE;
    }

    /** With another mode that suits the table's primary key, or its lack of one. */
    @Override
    public Sink edited() {
        TableMode other = Stream.of(TableMode.values())
                .filter(each -> each != mode && each.keyed == mode.keyed)
                .findFirst()
                .orElseThrow();
        return new TableSink(name, database, other, origin);
    }

    @Override
    public List<Row> read(World world) throws SQLException {
        return world.databases.rows(database, name);
    }
}

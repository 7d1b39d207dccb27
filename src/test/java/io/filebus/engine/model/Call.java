package io.filebus.engine.model;

/** The moments at which a node calls a port, or comes back from one. A fault can strike at each. */
enum Call {
    STORE_BEGIN(30),
    STORE_QUERY(70),
    STORE_COMMIT(25),
    STORE_COMMITTED(10),
    STORE_FORCE(3),
    DATABASE_OPEN(2),
    DATABASE_STATEMENT(16),
    DATABASE_COMMIT(2),
    DATABASE_COMMITTED(2),
    SEND(1),
    SENT(1),
    FOLDER(6),
    RENAME(2),
    RENAMED(2),
    HOST(4);

    /** About how often one step comes here. */
    final int usual;

    Call(int usual) {
        this.usual = usual;
    }
}

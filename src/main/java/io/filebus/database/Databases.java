package io.filebus.database;

import java.sql.Connection;
import java.sql.SQLException;

/** Opens database connections by name. An unknown name is an {@code InvalidException}. */
public interface Databases {
    /** A new JDBC connection. The caller closes it. */
    Connection database(String connection) throws SQLException;
}

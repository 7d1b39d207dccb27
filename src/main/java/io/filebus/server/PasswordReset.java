package io.filebus.server;

import io.filebus.home.Home;
import io.filebus.home.Passwords;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Gives a user a new, random password, straight in the store. Their sessions end. */
public final class PasswordReset {
    private PasswordReset() {}

    public static String reset(StoreAddress store, String user) throws StartException, SQLException {
        String password = Home.randomWord(12);
        try (Connection connection = store.connect();
                var update = connection.prepareStatement(
                        "update account set password_hash = ? where name = ? and password_hash is not null");
                var audit =
                        connection.prepareStatement("insert into audit_entry (id, happened_at, actor, deed, subject)"
                                + " values (nextval('row_ids'), ?, '(command line)', 'reset password', ?)")) {
            connection.setAutoCommit(false);
            update.setString(1, Passwords.hash(password));
            update.setString(2, user);
            if (update.executeUpdate() == 0) {
                throw new StartException("No user " + user + " has a password in Filebus. The administrators are: "
                        + String.join(", ", administrators(connection)) + ".");
            }
            audit.setLong(1, System.currentTimeMillis());
            audit.setString(2, user);
            audit.executeUpdate();
            connection.commit();
        }
        return password;
    }

    private static List<String> administrators(Connection connection) throws SQLException {
        return Sql.texts(
                connection,
                "select name from account where role_name = 'ADMINISTRATOR' and password_hash is not null order by name");
    }
}

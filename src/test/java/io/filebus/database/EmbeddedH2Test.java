package io.filebus.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.folder.Roots;
import io.filebus.project.InvalidException;
import io.filebus.testing.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddedH2Test {
    @TempDir
    private Path folder;

    private Roots roots() {
        return new Roots(List.of(folder.resolve("root")), List.of(folder.resolve("root/store")));
    }

    private Connection open(String url) throws SQLException {
        return EmbeddedH2.limit(DriverManager.getConnection(H2Url.confine(url, roots()), "sa", ""));
    }

    private Database unlimited() {
        return new Database("db", "jdbc:h2:" + folder.resolve("root/db"), "sa", "");
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (var statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select file_read('@/out.csv')",
                "select file_write('x', '@/new')",
                "select * from csvread('@/out.csv')",
                "call csvwrite('@/new', 'select 1')",
                "select * from link_schema('other', '', 'jdbc:h2:@/new', 'sa', '', 'PUBLIC')",
                "create linked table other('', 'jdbc:h2:@/new', 'sa', '', 'T')",
                "create alias absolute for 'java.lang.Math.abs(int)'",
                "create aggregate total for 'java.lang.Object'",
                "create table t(id int); create trigger tr before insert on t call 'java.lang.Object'",
                "create table t(id int) engine \"java.lang.Object\"",
                "create table t(a blob default file_read('@/out.csv')); insert into t default values",
                "runscript from '@/out.csv'",
                "script to '@/new'",
                "backup to '@/new'",
                "execute immediate 'runscript from ''@/out.csv'''",
                "create user other password '' admin",
                "alter user sa admin true",
                "set java_object_serializer 'java.lang.Object'"
            })
    void sqlReachesNoFileAndRunsNoCode(String sql) throws Exception {
        Files.writeString(folder.resolve("out.csv"), "a\n1\n");
        try (Connection connection = open("jdbc:h2:db")) {
            assertThatThrownBy(() -> execute(connection, sql.replace("@", folder.toString())))
                    .hasMessageContaining("Admin rights are required");
        }
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("root", "out.csv");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@/outside",
                "file:@/root/../outside",
                "@/root\\..\\outside",
                "@/root",
                "@/root/store/filebus",
                "@/root/link/db",
                "@/root/linked",
                "./outside",
                "~/outside",
                "split:@/root/db",
                "file:zip:@/root/a.zip!/db",
                "db;INIT=select 1",
                "db;\\INIT=select 1",
                "db;AUTO_SERVER=TRUE",
                "tcp://h/db;INIT=select 1",
                "tcp://h/db;AUTO_RECONNECT=TRUE;database_event_listener='java.lang.Object'",
                "ssl://h/db;RECOVER_TEST=1",
                "tcp://h/db;JAVA_OBJECT_SERIALIZER='java.lang.Object'",
                "db;DATABASE_EVENT_LISTENER='java.lang.Object'",
                "db;MODE=MySQL\\;select 1",
                "db;LOCK_TIMEOUT=length(file_read('x'))"
            })
    void aUrlReachesNoOtherFileAndRunsNoCode(String url) throws IOException {
        Path root = Files.createDirectories(folder.resolve("root"));
        Files.createSymbolicLink(root.resolve("link"), folder);
        Files.createSymbolicLink(root.resolve("linked.mv.db"), Files.createFile(folder.resolve("other.mv.db")));
        assertThatThrownBy(() -> H2Url.confine("jdbc:h2:" + url.replace("@", folder.toString()), roots()))
                .isInstanceOf(InvalidException.class);
    }

    @Test
    void ordinaryUseWorksAndLeavesTheAdministratorAsItWas() throws SQLException {
        try (Connection connection = open("jdbc:h2:db;MODE=PostgreSQL;DB_CLOSE_DELAY=0")) {
            execute(connection, """
                    create schema erp; create table erp.t(id int primary key); insert into erp.t values (1);
                    alter table erp.t add qty int; create index on erp.t(qty); create view v as select * from erp.t;
                    create local temporary table work(id int); set password 'other'""");
            assertThat(EmbeddedH2.force(connection)).isTrue();
        }
        try (Connection connection = open("jdbc:h2:db;ACCESS_MODE_DATA=r")) {
            execute(connection, "select * from v");
        }
        assertThat(unlimited().rows("select user_name, is_admin, (select id from v) from information_schema.users"))
                .containsExactly("SA|TRUE|1");
    }

    @Test
    void aDatabaseInMemoryIsNotOneOfTheServersOwn() throws SQLException {
        Database own = Database.h2();
        own.execute("create table batch(id int)");
        try (Connection connection = open("jdbc:h2:mem:" + own.name())) {
            assertThatThrownBy(() -> execute(connection, "select * from batch")).hasMessageContaining("not found");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "create alias found for 'java.lang.Math.abs(int)'",
                "create linked table found('', 'jdbc:h2:@/other', 'sa', '', '(select 1 as id)')",
                "create view found as select * from csvread('@/out.csv')"
            })
    void aDatabaseThatAlreadyReachesOutsideIsRefused(String sql) throws IOException {
        Files.writeString(folder.resolve("out.csv"), "a\n1\n");
        unlimited().execute(sql.replace("@", folder.toString()));
        assertThatThrownBy(() -> open("jdbc:h2:db")).hasMessageContaining("has FOUND");
    }

    @Test
    void aServerTakesItsOwnSettings() throws IOException {
        String url = "jdbc:h2:tcp://h/db;OLD_INFORMATION_SCHEMA=TRUE;VARIABLE_BINARY=TRUE";
        assertThat(H2Url.confine(url, roots())).isEqualTo(url);
    }
}

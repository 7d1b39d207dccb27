package io.filebus.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.filebus.testing.Database;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class BatchHistoryTest {
    private final Database repository = Database.h2();

    private void purge() throws SQLException {
        try (var connection = repository.connect()) {
            BatchHistory.purge(connection);
        }
    }

    @Test
    void doesNothingBeforeTheFirstJob() {
        assertThatCode(this::purge).doesNotThrowAnyException();
    }

    /** The tables have Payara's keys. Of 300 jobs, the first still runs and the second has just ended. */
    @Test
    void dropsEndedJobsWithTheirStepsAndCheckpoints() throws SQLException {
        repository.execute(
                "create table jbatchcheckpointdata (id varchar(512))",
                "create table jbatchjobinstancedata (jobinstanceid bigint primary key)",
                "create table jbatchexecutioninstancedata (jobexecid bigint primary key,"
                        + " jobinstanceid bigint references jbatchjobinstancedata, endtime timestamp)",
                "create table jbatchstepexecutioninstancedata (stepexecid bigint primary key,"
                        + " jobexecid bigint references jbatchexecutioninstancedata)",
                "create table jbatchjobstatus (id bigint references jbatchjobinstancedata on delete cascade)",
                "create table jbatchstepstatus (id bigint references jbatchstepexecutioninstancedata on delete cascade)",
                "create view jobs as select x from system_range(1, 300)",
                "insert into jbatchcheckpointdata select x || ',stage,READER' from jobs",
                "insert into jbatchjobinstancedata select x from jobs",
                "insert into jbatchexecutioninstancedata select x, x, case x when 1 then null"
                        + " when 2 then dateadd(minute, 1, localtimestamp) else dateadd(minute, -1, localtimestamp) end from jobs",
                "insert into jbatchstepexecutioninstancedata select x, x from jobs",
                "insert into jbatchjobstatus select x from jobs",
                "insert into jbatchstepstatus select x from jobs");

        purge();

        assertThat(repository.rows("select jobexecid from jbatchexecutioninstancedata"))
                .containsExactlyInAnyOrder("1", "2");
        assertThat(repository.rows("select id from jbatchstepstatus")).containsExactlyInAnyOrder("1", "2");
        assertThat(repository.rows("select id from jbatchjobstatus where id < 200"))
                .containsExactlyInAnyOrder("1", "2");
        assertThat(repository.rows("select id from jbatchcheckpointdata"))
                .hasSize(103)
                .contains("1,stage,READER")
                .doesNotContain("3,stage,READER");
    }
}

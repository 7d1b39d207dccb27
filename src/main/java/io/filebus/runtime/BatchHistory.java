package io.filebus.runtime;

import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * Drops ended jobs from Jakarta Batch's repository, which is in memory. This is the only class that knows Payara's tables.
 *
 * <p>Micro can run Payara's command {@code clean-jbatch-repository}, but the command refuses an age of less than a day
 * and never deletes checkpoints. A busy node would keep a day's jobs in its heap, and their checkpoints for ever.
 */
@ApplicationScoped
public class BatchHistory {
    @Resource(lookup = "jdbc/__default")
    private DataSource repository;

    public void purge() throws SQLException {
        try (var connection = repository.getConnection()) {
            purge(connection);
        }
    }

    /** Keeps the jobs of the last ten seconds, whose status may still be asked for, and the newest, which may be starting. */
    static void purge(Connection connection) throws SQLException {
        // Payara makes its tables when the first job starts.
        try (var tables = connection.getMetaData().getTables(null, null, "JBATCHSTEPSTATUS", null)) {
            if (!tables.next()) {
                return;
            }
        }
        String ended =
                "select %s from jbatchexecutioninstancedata where endtime < dateadd(second, -10, localtimestamp)";
        try (var sql = connection.createStatement()) {
            sql.execute("create index if not exists checkpoint_ids on jbatchcheckpointdata (id)");
            sql.execute("delete from jbatchstepexecutioninstancedata where jobexecid in ("
                    + ended.formatted("jobexecid") + ")");
            sql.execute(
                    "delete from jbatchexecutioninstancedata e where jobexecid in (" + ended.formatted("jobexecid")
                            + ")"
                            + " and not exists (select 1 from jbatchstepexecutioninstancedata s where s.jobexecid = e.jobexecid)");
            sql.execute(
                    "delete from jbatchjobinstancedata where jobinstanceid not in (select jobinstanceid from jbatchexecutioninstancedata)"
                            + " and jobinstanceid < (select max(jobinstanceid) - 100 from jbatchjobinstancedata)");
            sql.execute("delete from jbatchcheckpointdata where cast(left(id, locate(',', id) - 1) as bigint)"
                    + " not in (select jobinstanceid from jbatchjobinstancedata)");
        }
    }
}

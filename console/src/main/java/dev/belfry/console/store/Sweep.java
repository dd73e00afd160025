package dev.belfry.console.store;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Drops the rows whose records their topics have dropped. */
record Sweep(Writer writer, Duration logRetention, @Nullable Duration eventRetention) {
  void run(Instant now) throws SQLException {
    writer.run("delete from logs where written_at < ?", now.minus(logRetention));
    if (eventRetention == null) {
      return;
    }
    Instant oldest = now.minus(eventRetention);
    for (String table :
        List.of("tasks", "attempts", "executions", "repairs", "task_misses", "runs")) {
      writer.run(
          "delete from "
              + table
              + " where (dag_id, run_id) in (select dag_id, run_id from runs where changed_at < ? and end_date is not null)",
          oldest);
    }
    writer.run("delete from late where occurred_at < ?", oldest);
    writer.run("delete from skips where occurred_at < ?", oldest);
    for (EventKind kind : EventKind.ALL) {
      writer.run("delete from events where kind = ? and occurred_at < ?", kind.number(), oldest);
    }
    writer.run("delete from event_packs where newest < ?", oldest);
  }
}

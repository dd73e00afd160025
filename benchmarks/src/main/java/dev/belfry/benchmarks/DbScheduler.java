package dev.belfry.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.harness.Installation;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;

/**
 * db-scheduler on PostgreSQL, with the lock-and-fetch polling and the indexes that its manual
 * advises for throughput.
 */
final class DbScheduler {
  private static final int THREADS = 50;

  private static final String TABLE =
      """
      create table scheduled_tasks (
        task_name text, task_instance text, task_data bytea, execution_time timestamptz not null, picked boolean not null, picked_by text,
        last_success timestamptz, last_failure timestamptz, consecutive_failures int, last_heartbeat timestamptz, version bigint not null,
        priority smallint, primary key (task_name, task_instance));
      create index on scheduled_tasks (execution_time);
      create index on scheduled_tasks (last_heartbeat)""";

  private DbScheduler() {}

  static void measure(Installation installation, Figures.Column figures) throws SQLException {
    try (var postgres = new Postgres(installation);
        var pool = new HikariDataSource()) {
      pool.setJdbcUrl(postgres.jdbcUrl());
      pool.setMaximumPoolSize(20);
      try (Connection connection = pool.getConnection();
          Statement statement = connection.createStatement()) {
        statement.execute(TABLE);
      }
      var done = new Semaphore(0);
      OneTimeTask<Void> noop = Tasks.oneTime("noop").execute((instance, context) -> done.release());
      OneTimeTask<Void> shell =
          Tasks.oneTime("shell")
              .execute(
                  (instance, context) -> {
                    Ceilings.bash(SharedWork.stamp(installation.folder.resolve("wide")));
                    done.release();
                  });
      Scheduler scheduler =
          Scheduler.create(pool, noop, shell)
              .threads(THREADS)
              .pollUsingLockAndFetch(1.0, 4.0)
              .pollingInterval(Duration.ofMillis(100))
              .build();
      scheduler.start();
      try {
        IntStream.range(0, BulkWork.WARM_UP_BURSTS)
            .forEach(round -> burst(scheduler, noop, BulkWork.BURST, done));
        double seconds = Figures.medianOfThree(() -> burst(scheduler, noop, BulkWork.BURST, done));
        figures.put(BulkWork.BURST_TIME, seconds);
        figures.put(BulkWork.BURST_TIME_APART, seconds);
        figures.put(SharedWork.SHELL_RATE, 4000 / burst(scheduler, shell, 4000, done));
      } finally {
        scheduler.stop();
      }
    }
  }

  /** The seconds from when they are all due until they have all run. */
  private static double burst(
      Scheduler scheduler, OneTimeTask<Void> task, int count, Semaphore done) {
    Instant due = Instant.now().plusSeconds(5);
    scheduler.scheduleBatch(
        IntStream.range(0, count)
            .<TaskInstance<?>>mapToObj(number -> task.instance(UUID.randomUUID().toString()))
            .toList(),
        due);
    assertThat(Instant.now()).isBefore(due);
    await()
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofMillis(10))
        .until(() -> done.tryAcquire(count));
    return Duration.between(due, Instant.now()).toMillis() / 1000.0;
  }
}

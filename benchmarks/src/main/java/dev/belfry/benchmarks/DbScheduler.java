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
final class DbScheduler implements AutoCloseable {
  static final String NAME = "db-scheduler";
  private static final int THREADS = 50;

  private static final String TABLE =
      """
      create table scheduled_tasks (
        task_name text, task_instance text, task_data bytea, execution_time timestamptz not null, picked boolean not null, picked_by text,
        last_success timestamptz, last_failure timestamptz, consecutive_failures int, last_heartbeat timestamptz, version bigint not null,
        priority smallint, primary key (task_name, task_instance));
      create index on scheduled_tasks (execution_time);
      create index on scheduled_tasks (last_heartbeat)""";

  private final Postgres postgres;
  private final HikariDataSource pool = new HikariDataSource();
  private final Semaphore done = new Semaphore(0);
  private final OneTimeTask<Void> noop =
      Tasks.oneTime("noop").execute((instance, context) -> done.release());
  private final OneTimeTask<Void> shell;
  private final Scheduler scheduler;

  DbScheduler(Installation installation) throws SQLException {
    postgres = new Postgres(installation);
    pool.setJdbcUrl(postgres.jdbcUrl());
    pool.setMaximumPoolSize(20);
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(TABLE);
    }
    shell =
        Tasks.oneTime("shell")
            .execute(
                (instance, context) -> {
                  Ceilings.bash(SharedWork.stamp(installation.folder.resolve("wide")));
                });
    scheduler =
        Scheduler.create(pool, noop, shell)
            .threads(THREADS)
            .pollUsingLockAndFetch(1.0, 4.0)
            .pollingInterval(Duration.ofMillis(100))
            .build();
    scheduler.start();
  }

  /** They fall due once they are all stored, so that storing them is not timed. */
  void scheduleShells(int count) {
    schedule(shell, count, Instant.now().plusSeconds(2));
  }

  /** The seconds from when they are all due until they have all run. */
  double noops(int count, Instant due) {
    schedule(noop, count, due);
    await()
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofMillis(10))
        .until(() -> done.tryAcquire(count));
    return Duration.between(due, Instant.now()).toMillis() / 1000.0;
  }

  private void schedule(OneTimeTask<Void> task, int count, Instant due) {
    scheduler.scheduleBatch(
        IntStream.range(0, count)
            .<TaskInstance<?>>mapToObj(number -> task.instance(UUID.randomUUID().toString()))
            .toList(),
        due);
    assertThat(Instant.now()).isBefore(due);
  }

  @Override
  public void close() {
    scheduler.stop();
    pool.close();
    postgres.close();
  }
}

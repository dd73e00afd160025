package dev.belfry.console.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.console.store.Database;
import dev.belfry.model.text.Durations;
import dev.belfry.model.text.EventWords;
import dev.belfry.protocol.RunStatus;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.Wait;
import dev.belfry.schemas.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What someone should look at now. Failures, misses and skips count for a day. */
public record Attention(Database database, EventQueries events, StatusQueries statuses) {
  private static final Duration RECENT = Duration.ofDays(1);
  private static final Page.Request FIRST = new Page.Request(0, 6);

  /** How many there are of one kind, with the first few. */
  public record Concern(String kind, long count, List<Item> items) {}

  public record Item(String dagId, @Nullable String runId, String text, @Nullable Instant at) {}

  record Rejection(String dagId, String errors, Instant rejectedAt) {}

  public List<Concern> concerns() {
    Instant since = Instant.now().minus(RECENT);
    return List.of(
        failed(since),
        ofEvents("late", Topic.SLA_EVENTS, since),
        running("at_risk", "predicted to end late"),
        running("long_running", "slower than usual"),
        blocked(),
        ofEvents("skipped", Topic.SKIPPED_INTERVALS, since),
        rejected(),
        deadLetters());
  }

  private Concern failed(Instant since) {
    String sql = "select * from runs where state = 'failed' and changed_at >= ?";
    return new Concern(
        "failed",
        database.count(sql, since),
        database
            .list(
                RunQueries.RunInfo.class,
                sql + " order by changed_at desc limit ?",
                since,
                FIRST.limit())
            .stream()
            .map(
                run -> {
                  List<String> tasks = DagQueries.strings(run.failedTasks());
                  return new Item(
                      run.dagId(),
                      run.runId(),
                      (run.cause().equals("timeout") ? "timed out" : "failed")
                          + (tasks.isEmpty() ? "" : " at " + String.join(", ", tasks)),
                      run.changedAt());
                })
            .toList());
  }

  private Concern ofEvents(String kind, Topic topic, Instant since) {
    var filter = new EventQueries.Filter(null, topic, since, null);
    return new Concern(
        kind,
        events.count(filter),
        events.search(filter, FIRST).items().stream()
            .map(
                event -> {
                  var words = new EventWords(event.toMap());
                  return new Item(
                      event.dagId(),
                      words.has("run_id") ? words.text("run_id") : null,
                      words.headline() + ": " + words.detail(),
                      event.occurredAt());
                })
            .toList());
  }

  private Concern running(String flag, String what) {
    return ofStatuses(
        flag,
        "kind = 'RunStatus' and " + flag,
        status -> {
          RunStatus run = requireNonNull(status.getRun());
          String mean =
              run.getMeanMs() == null
                  ? ""
                  : " against a mean of " + Durations.format(Duration.ofMillis(run.getMeanMs()));
          return what
              + ": running for "
              + Durations.format(
                  Duration.between(
                      requireNonNullElse(run.getStartDate(), Instant.now()), Instant.now()))
              + mean;
        });
  }

  private Concern blocked() {
    return ofStatuses(
        "blocked",
        "kind in ('RunStatus', 'DagStatus') and blocked = 1",
        status ->
            StatusQueries.waitsOf(status).stream()
                .filter(Wait::getBlocked)
                .findFirst()
                .map(
                    wait ->
                        (wait.getTaskId() == null ? "" : wait.getTaskId() + ": ")
                            + wait.getReason())
                .orElse(""));
  }

  private Concern ofStatuses(String kind, String clause, Function<Status, String> text) {
    return new Concern(
        kind,
        database.count("select 1 from statuses where " + clause),
        statuses.where(clause + " limit ?", FIRST.limit()).stream()
            .map(
                status -> {
                  RunStatus run = status.getRun();
                  return new Item(
                      status.getOwner(),
                      run == null ? null : run.getRunId(),
                      text.apply(status),
                      run == null ? null : run.getStartDate());
                })
            .toList());
  }

  /**
   * A rejection counts until a document is accepted. One of a DAG that never existed counts for a
   * day.
   */
  private Concern rejected() {
    String sql = "select * from rejections where (published or rejected_at >= ?)";
    Instant since = Instant.now().minus(RECENT);
    return new Concern(
        "rejected",
        database.count(sql, since),
        database
            .list(Rejection.class, sql + " order by rejected_at desc limit ?", since, FIRST.limit())
            .stream()
            .map(
                row ->
                    new Item(
                        row.dagId(),
                        null,
                        DagQueries.strings(row.errors()).stream().findFirst().orElse(""),
                        row.rejectedAt()))
            .toList());
  }

  private Concern deadLetters() {
    return new Concern(
        "dead",
        database.count("select 1 from statuses where kind = 'DeadLetter'"),
        statuses.deadLetters(FIRST).items().stream()
            .map(
                letter ->
                    new Item(
                        letter.dagId(),
                        letter.runId(),
                        letter.callback() + ": " + letter.error(),
                        letter.diedAt()))
            .toList());
  }
}

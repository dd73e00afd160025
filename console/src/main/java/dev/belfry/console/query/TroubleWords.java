package dev.belfry.console.query;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.console.store.Waits;
import dev.belfry.model.text.Durations;
import dev.belfry.model.text.EventWords;
import dev.belfry.model.text.LocalTimes;
import dev.belfry.protocol.RunStatus;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.Wait;
import dev.belfry.text.Spelling;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Says what is the matter with one row that needs attention. */
record TroubleWords(
    Clock clock,
    DagQueries dags,
    RunQueries runs,
    TaskQueries tasks,
    EventQueries events,
    StatusQueries statuses) {
  Attention.Item of(Trouble kind, Attention.Row row) {
    Optional<Status> status =
        kind.fades || kind == Trouble.REJECTED
            ? Optional.empty()
            : statuses.withKey(row.reference());
    Optional<StatusQueries.DeadLetterInfo> letter =
        status.filter(any -> kind == Trouble.DEAD).map(StatusQueries::letterOf);
    Optional<String> text =
        switch (kind) {
          case FAILED -> runs.find(row.dagId(), row.reference()).map(this::failure);
          case LATE ->
              events
                  .miss(row.dagId(), Long.parseLong(row.reference()))
                  .map(event -> new EventWords(event.toMap()))
                  .map(words -> words.headline() + ": " + words.detail());
          case AT_RISK ->
              status.map(Status::getRun).map(run -> "predicted to end late: " + running(run));
          case LONG_RUNNING ->
              status.map(Status::getRun).map(run -> "slower than usual: " + running(run));
          case BLOCKED ->
              status.stream()
                  .flatMap(found -> Waits.of(found).stream())
                  .filter(Wait::getBlocked)
                  .findFirst()
                  .map(
                      wait ->
                          (wait.getTaskId() == null ? "" : wait.getTaskId() + ": ")
                              + LocalTimes.within(wait.getReason(), dags.zoneOf(row.dagId())));
          case SKIPPED -> skip(row.dagId(), Instant.ofEpochMilli(Long.parseLong(row.reference())));
          case REJECTED -> Optional.of(row.reference());
          case DEAD -> letter.map(found -> found.callback() + ": " + found.error());
        };
    return new Attention.Item(
        row.dagId(),
        letter.map(StatusQueries.DeadLetterInfo::runId).orElse(row.runId()),
        text.orElse(""),
        row.at().equals(Instant.EPOCH) ? null : row.at());
  }

  private String failure(RunInfo run) {
    String names = String.join(", ", run.failedTaskIds());
    String error =
        run.failedTaskIds().stream()
            .findFirst()
            .flatMap(id -> tasks.find(run, id))
            .map(TaskQueries.TaskInfo::error)
            .map(text -> ": " + text)
            .orElse("");
    if (run.state().equals("cancelled")) {
      return "cancelled, and its teardown " + names + " failed" + error;
    }
    return (run.cause().equals("timeout") ? "timed out" : "failed")
        + (names.isEmpty() ? "" : " at " + names)
        + error;
  }

  private String running(RunStatus run) {
    Instant now = clock.instant();
    return "running for "
        + Durations.format(
            Duration.between(requireNonNullElse(run.getStartDate(), now), now)
                .truncatedTo(ChronoUnit.SECONDS))
        + (run.getMeanMs() == null
            ? ""
            : " against a mean of " + Durations.format(Duration.ofMillis(run.getMeanMs())));
  }

  private Optional<String> skip(String dagId, Instant first) {
    ZoneId zone = dags.zoneOf(dagId);
    return dags.skips(dagId, first, first, Page.Request.first(1)).items().stream()
        .findFirst()
        .map(
            skip ->
                "skipped "
                    + Spelling.count(skip.skippedCount(), "slot")
                    + ", "
                    + LocalTimes.of(skip.firstSkipped(), zone)
                    + (skip.skippedCount() > 1
                        ? " to " + LocalTimes.of(skip.lastSkipped(), zone)
                        : "")
                    + ", because "
                    + EventWords.skipCause(skip.cause())
                    + (skip.unfilled() < skip.skippedCount()
                        ? "; " + skip.unfilled() + " still without a run"
                        : ""));
  }
}

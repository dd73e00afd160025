package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.text.Times;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.WorkerId;
import dev.belfry.state.TaskRow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task's newest attempt, and what that inherits from the attempts before it. */
public final class LastAttempt {
  private final TaskRun task;

  LastAttempt(TaskRun task) {
    this.task = task;
  }

  /** It is 0 before the first, and goes on counting when the task is cleared. */
  public int number() {
    return task.peek().getAttempt();
  }

  public AttemptId id() {
    return new AttemptId(task.run().dagId(), task.run().id(), task.id(), number());
  }

  /** The worker that was granted the last attempt to start. */
  public WorkerId worker() {
    return requireNonNull(task.peek().getWorker());
  }

  public @Nullable Instant startDate() {
    return task.peek().getStartDate();
  }

  public @Nullable Instant endDate() {
    return task.peek().getEndDate();
  }

  /** When the first attempt since the task was last cleared started. */
  public @Nullable Instant firstStart() {
    return task.peek().getFirstStart();
  }

  public @Nullable String error() {
    return task.peek().getError();
  }

  public @Nullable String logTail() {
    return task.peek().getLogTail();
  }

  /** What failed attempts have done, and the next must not repeat. */
  public List<String> progress() {
    return task.peek().getProgress();
  }

  public int retriesUsed() {
    return task.peek().getRetriesUsed();
  }

  /** How long it has been queued. */
  public Duration waited(Instant now) {
    Instant since = requireNonNullElse(task.peek().getQueuedAt(), now);
    return Duration.between(Times.earlier(since, now), now);
  }

  /** The number of the credit on which its worker was granted it. */
  public long credit() {
    return task.peek().getCredit();
  }

  /** When to declare it lost. */
  public Instant checkAt() {
    return requireNonNull(task.peek().getCheckAt());
  }

  public void beginNext(Instant now) {
    task.row().setAttempt(number() + 1);
    task.row().setQueuedAt(now);
    forgetResult();
  }

  public void noteCredit(long number) {
    task.row().setCredit(number);
  }

  /** Has the watchdog look at it at this time, unless it has moved on by then. */
  public void watchUntil(Instant time) {
    extendWatch(time);
    task.run().timers().setNoLaterThan(RunTimer.WATCHDOG, time);
  }

  /** The same for a later time than the last. The watchdog finds that when its timer fires. */
  public void extendWatch(Instant time) {
    task.row().setCheckAt(time);
  }

  public void noteStart(WorkerId worker, Instant now) {
    task.row().setWorker(worker);
    task.row().setStartDate(now);
    task.row().setFirstStart(requireNonNullElse(firstStart(), now));
  }

  public void noteFirstStart(Instant time) {
    task.row().setFirstStart(time);
  }

  /** While the run goes on, its own end is the latest of its tasks'. */
  public void noteTaskEnd(Instant end) {
    noteEnd(end);
    Run run = task.run();
    if (!run.hasEnded()) {
      run.row.setEndDate(Times.later(end, run.endDate().orElse(end)));
    }
  }

  public void noteEnd(Instant end) {
    task.row().setEndDate(end);
  }

  public void noteError(@Nullable String error) {
    task.row().setError(error);
  }

  public void noteLogTail(@Nullable String text) {
    task.row().setLogTail(text);
  }

  public void noteProgress(List<String> progress) {
    task.row().setProgress(progress);
  }

  public void useRetry() {
    task.row().setRetriesUsed(retriesUsed() + 1);
  }

  /** The task has been cleared. It gets its retries anew, and inherits nothing. */
  public void startOver() {
    task.row().setRetriesUsed(0);
    task.row().setFirstStart(null);
    task.row().setProgress(List.of());
    forgetResult();
  }

  private void forgetResult() {
    TaskRow row = task.row();
    row.setStartDate(null);
    row.setEndDate(null);
    row.setError(null);
    row.setLogTail(null);
  }
}

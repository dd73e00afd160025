package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.model.TaskGraph;
import dev.belfry.protocol.RankCount;
import dev.belfry.state.PointerRow;
import dev.belfry.state.RunRow;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run during a step. Only the run's state machine calls the verbs that change its phase. */
public final class Run {
  final RunRow row;
  final Scope scope;

  private final RunTasks tasks;
  private final Consumer<Run> changes;

  /**
   * @param isNew whether this step created it, so that none of its tasks has a stored row
   */
  Run(Scope scope, RunRow row, boolean isNew, Consumer<Run> changes) {
    this.scope = scope;
    this.row = row;
    this.changes = changes;
    this.tasks = new RunTasks(this, isNew);
  }

  public RunKey key() {
    return new RunKey(row.getKey());
  }

  public String dagId() {
    return scope.dagId();
  }

  public String id() {
    return row.getRunId();
  }

  public RunType type() {
    return row.getType();
  }

  public Instant logicalDate() {
    return row.getLogicalDate();
  }

  public Instant intervalStart() {
    return row.getDataIntervalStart();
  }

  public Instant intervalEnd() {
    return row.getDataIntervalEnd();
  }

  /** The DAG's sequence when it was created. It tells apart two runs that have had the same id. */
  public long createdAfter() {
    return row.getKeySalt();
  }

  public int versionNumber() {
    return row.getVersion();
  }

  /** An archived run has none. */
  public Version version() {
    return scope.versions().get(row.getVersion());
  }

  public TaskGraph graph() {
    return version().graph;
  }

  public RunTasks tasks() {
    return tasks;
  }

  public RunInputs inputs() {
    return new RunInputs(scope.table(), row);
  }

  public RunAlerts alerts() {
    return new RunAlerts(scope.table(), row);
  }

  public TimerSet<RunTimer> timers() {
    return new TimerSet<>(scope.timers(), row.getTimers(), row.getKey(), "");
  }

  public RunState state() {
    return row.getState();
  }

  public boolean is(RunState state) {
    return row.getState() == state;
  }

  public RunPhase phase() {
    if (hasEnded()) {
      return isArchived() ? RunPhase.ARCHIVED : RunPhase.ENDED;
    }
    if (is(RunState.QUEUED)) {
      return verdict() == null ? RunPhase.QUEUED : RunPhase.WITHDRAWN;
    }
    return verdict() == null ? RunPhase.RUNNING : RunPhase.STOPPING;
  }

  public boolean hasEnded() {
    return !is(RunState.QUEUED) && !is(RunState.RUNNING);
  }

  /**
   * Whether a change to many of its tasks, or the removal of their rows, goes on in a later step.
   */
  public boolean isChanging() {
    return isArchived()
        ? timers().due(RunTimer.ARCHIVE) != null
        : tasks.anyAwaitsChange() || phase() == RunPhase.WITHDRAWN;
  }

  public boolean isArchived() {
    return row.getShrunk();
  }

  /** Whether it has a verdict, and has yet to end. */
  public boolean isStopping() {
    return !hasEnded() && verdict() != null;
  }

  /** Whether it is queued until its previous run succeeds. */
  public boolean isParked() {
    return row.getParked();
  }

  /** Whether it was queued before its DAG was deleted or repaired, and so is to be cancelled. */
  public boolean isDoomed() {
    return row.getQueuedAtSequence() < scope.head().getDeletedAtSequence();
  }

  /** The outcome that a cancel, a mark or its timeout has decided on. */
  public @Nullable RunState verdict() {
    return row.getVerdict();
  }

  public Cause verdictCause() {
    return requireNonNullElse(row.getVerdictCause(), Cause.NORMAL);
  }

  public Instant startDate() {
    return requireNonNull(row.getStartDate());
  }

  public Optional<Instant> startDateIfAny() {
    return Optional.ofNullable(row.getStartDate());
  }

  /** While it runs, this is the latest end of one of its tasks. */
  public Optional<Instant> endDate() {
    return Optional.ofNullable(row.getEndDate());
  }

  public boolean wasClearedOrMarked() {
    return row.getClearedOrMarked();
  }

  public int timesClearedOrMarked() {
    return row.getRepairs();
  }

  /** The backfill that counts it among its runs under way. */
  public @Nullable String backfillId() {
    return row.getBackfillId();
  }

  /** The rank of its tasks that have this priority. At equal priority, a backfill's go last. */
  long rankAt(int priority) {
    boolean isBackfill = type() == RunType.BACKFILL || backfillId() != null;
    return 2L * priority - (isBackfill ? 1 : 0);
  }

  /** Has the step draw the consequences of a change to this run or its tasks, before it ends. */
  public void noteChange() {
    changes.accept(this);
  }

  public void noteClearedOrMarked() {
    row.setClearedOrMarked(true);
    row.setRepairs(row.getRepairs() + 1);
  }

  /** The pools that count some of its tasks as waiting without a ticket. */
  public Set<String> poolsWithBacklog() {
    return Set.copyOf(row.getBacklogs().keySet());
  }

  /** Returns whether that differs from what the pool was last told. */
  public boolean noteBacklog(String pool, List<RankCount> tasks) {
    List<RankCount> before =
        tasks.isEmpty() ? row.getBacklogs().remove(pool) : row.getBacklogs().put(pool, tasks);
    return !tasks.equals(requireNonNullElse(before, List.of()));
  }

  /** Returns whether that differs from the status that was published last. */
  public boolean noteStatus(int hash) {
    boolean differs = hash != row.getStatusHash();
    row.setStatusHash(hash);
    return differs;
  }

  /** Its tasks' rows go by their ids, and so carry over. Their phases must be rebuilt. */
  public void moveTo(Version version) {
    row.setVersion(version.number);
  }

  /** Completes a move. The version that it has left is dropped if nothing else uses that. */
  public void releaseVersion(Version left) {
    scope.versions().retain(row.getVersion());
    scope.versions().release(left.number);
  }

  public void enterQueued() {
    row.setState(RunState.QUEUED);
    row.setStartDate(null);
    row.setEndDate(null);
    dropVerdict();
    // This is the sequence of its queued event, which comes next. A later deletion has a higher
    // one.
    row.setQueuedAtSequence(scope.head().getSequence() + 1);
    scope.table().insert(Keys.UNFINISHED + row.getKey(), new PointerRow(row.getKey()));
  }

  public void enterRunning(Instant now) {
    row.setState(RunState.RUNNING);
    row.setStartDate(now);
    row.setEndDate(now);
  }

  public void enterStopping(RunState verdict, Cause cause) {
    row.setVerdict(verdict);
    row.setVerdictCause(cause);
  }

  public void dropVerdict() {
    row.setVerdict(null);
    row.setVerdictCause(null);
  }

  public void enterEnded(RunState outcome, Instant end) {
    if (!hasEnded()) {
      scope.table().delete(Keys.UNFINISHED + row.getKey());
    }
    row.setState(outcome);
    row.setEndDate(end);
  }

  public void enterArchived() {
    tasks.forgetSets();
    inputs().delete();
    timers().cancelAll();
    row.setShrunk(true);
    scope.versions().release(row.getVersion());
  }
}

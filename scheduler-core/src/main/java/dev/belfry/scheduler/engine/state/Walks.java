package dev.belfry.scheduler.engine.state;

import dev.belfry.model.text.Times;
import dev.belfry.protocol.RunSucceeded;
import dev.belfry.protocol.WorkerId;
import dev.belfry.state.DagRow;
import dev.belfry.state.PointerRow;
import dev.belfry.state.WalkRow;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Begins a DAG's walks, and stores those that a step could not finish. One takes the place of any
 * that has the same kind and subject.
 */
public final class Walks {
  private static final int MAX_PER_STEP = 50;

  final Table table;
  private final Instant now;
  private final DagRow head;
  private final DagState dag;
  private final Outbox outbox;
  private final Runs runs;

  Walks(Instant now, Table table, DagRow head, DagState dag, Outbox outbox, Runs runs) {
    this.now = now;
    this.table = table;
    this.head = head;
    this.dag = dag;
    this.outbox = outbox;
    this.runs = runs;
  }

  public Walk begin(Walk.Kind kind, String subject) {
    return new Walk(
        this, new WalkRow(kind.name(), subject, "", 0, false, null, null, null, null), false);
  }

  /** A worker may start once more meanwhile, and then only its newest incarnation counts. */
  public Walk afterRestart(Walk.Kind kind, WorkerId joined) {
    Walk walk = begin(kind, joined.getName());
    walk.row.setWorker(joined);
    return walk;
  }

  public Walk afterLeaving(WorkerId worker, long unansweredFrom) {
    Walk walk = begin(Walk.Kind.REQUEUE_GRANTS, worker.getName() + "/" + worker.getIncarnation());
    walk.row.setWorker(worker);
    walk.row.setCredit(unansweredFrom);
    return walk;
  }

  /** It must follow the success's event, whose sequence keeps these walks in order. */
  public Walk afterSuccess(RunSucceeded success) {
    Walk walk = begin(Walk.Kind.TELL_FOLLOWERS, Keys.sortable(head.getSequence()));
    walk.row.setSuccess(success);
    return walk;
  }

  /**
   * Has later steps review every watch. A review that is under way goes round once more, since one
   * that started over at each change might never reach the last watch.
   *
   * @param since the logical date of the run that has changed, if one has
   */
  public void reviewWatchesLater(@Nullable Instant since) {
    Walk walk = reviewOfWatches().orElseGet(() -> begin(Walk.Kind.REVIEW_WATCHES, ""));
    walk.row.setAgain(!walk.row.getNextKey().isEmpty());
    if (since != null) {
      walk.row.setSince(Times.earlier(since, walk.since().orElse(since)));
    }
    keep(walk);
  }

  public Optional<Walk> reviewOfWatches() {
    return anyStored()
        ? Optional.ofNullable(table.get(keyOf(Walk.Kind.REVIEW_WATCHES.name(), ""), WalkRow.class))
            .map(row -> new Walk(this, row, true))
        : Optional.empty();
  }

  /** Their timer has fired. Each is given to the class that began it. */
  public void goOn(Consumer<Walk> owner) {
    // While the timer is set, a walk that one of these begins queues behind them.
    dag.timers().set(DagTimer.WALK, now);
    for (WalkRow row : table.under(Keys.WALKS, MAX_PER_STEP, WalkRow.class).values()) {
      if (hasBudget()) {
        owner.accept(new Walk(this, row, true));
      }
    }
    mendTimer();
  }

  /**
   * Sets their timer if any is stored, and cancels it otherwise. A repair may have dropped either.
   */
  public void mendTimer() {
    if (table.under(Keys.WALKS, 1, WalkRow.class).isEmpty()) {
      dag.timers().cancel(DagTimer.WALK);
    } else {
      dag.timers().set(DagTimer.WALK, now);
    }
  }

  boolean hasBudget() {
    return outbox.hasBudget();
  }

  boolean anyStored() {
    return dag.timers().due(DagTimer.WALK) != null;
  }

  int runningRuns() {
    return head.getRunningRuns();
  }

  Optional<Run> firstUnfinishedFrom(String runKey) {
    return table
        .first(Keys.UNFINISHED + runKey, Keys.endOf(Keys.UNFINISHED), PointerRow.class)
        .map(runs::target);
  }

  void keep(Walk walk) {
    table.put(keyOf(walk.row.getKind(), walk.subject()), walk.row);
    dag.timers().setNoLaterThan(DagTimer.WALK, now);
  }

  void drop(Walk walk) {
    table.delete(keyOf(walk.row.getKind(), walk.subject()));
  }

  private static String keyOf(String kind, String subject) {
    return Keys.WALKS + kind + "/" + subject;
  }
}

package dev.belfry.scheduler.engine;

import static java.util.Comparator.comparing;

import dev.belfry.events.RunState;
import dev.belfry.state.PointerRow;
import dev.belfry.state.TimerKind;
import dev.belfry.state.WaitingRun;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shares out a DAG's {@code max_active_runs} places, oldest logical date first, so that waiting
 * never deadlocks.
 */
final class Admission {
  private final Step step;
  private boolean mayAdmit;
  private @Nullable Run justQueued;

  Admission(Step step) {
    this.step = step;
  }

  /** Says that a place or a candidate may have appeared. */
  void reconsider() {
    mayAdmit = true;
    step.slots.roomMayBeFree();
  }

  /** Files a queued run: parked if it waits for its previous run, and in the queue otherwise. */
  void enqueue(Run run) {
    run.row.setParked(!step.previousRuns.allowStart(run));
    count(run, 1);
    step.table.insert(indexKey(run), new PointerRow(run.key()));
    justQueued = run.row.getParked() ? null : run;
    mayAdmit = true;
  }

  void dequeue(Run run) {
    justQueued = null;
    count(run, -1);
    step.table.delete(indexKey(run));
    run.row.setParked(false);
  }

  /** Gives up the place of a running run that has ended. */
  void leave(Run run) {
    step.dag.setRunningRuns(step.dag.getRunningRuns() - 1);
    step.dag.getWaitingRuns().removeIf(waiting -> waiting.getKey().equals(run.key()));
  }

  void noteWaits(Run run) {
    boolean onPast = !run.set(TaskSet.HELD_BY_PAST).isEmpty();
    boolean onOtherDag = !run.set(TaskSet.WATCHING).isEmpty();
    WaitingRun before = waitsOf(run.key());
    if (run.is(RunState.RUNNING)
        && (before == null
            ? onPast || onOtherDag
            : before.getOnPast() != onPast || before.getOnOtherDag() != onOtherDag)) {
      record(
          new WaitingRun(
              run.key(),
              run.row.getLogicalDate(),
              onPast,
              onOtherDag,
              before != null && before.getGaveWay()));
      reconsider();
    }
  }

  boolean hasGivenWay(Run run) {
    WaitingRun waiting = waitsOf(run.key());
    return waiting != null && waiting.getGaveWay();
  }

  /**
   * Whether a slot's run may be created. A queued run that is not parked needs no counting: it
   * shows that there is no room.
   */
  boolean hasRoomFor(String key, Instant slot) {
    int parked =
        step.dag.getParkedRuns() == 0
            ? 0
            : step.table
                .range(
                    Keys.PARKED + Keys.SLOT_CHAIN,
                    Keys.PARKED + key,
                    false,
                    places(),
                    PointerRow.class)
                .size();
    return countAgainst(new Candidate(key, slot, false)) + parked < places();
  }

  /** Starts the oldest run that can start. Returns false if there is none. */
  boolean admitOne() {
    mayAdmit &= step.dag.getQueuedRuns() > 0 || !step.dag.getWaitingRuns().isEmpty();
    if (mayAdmit && !step.hasBudget()) {
      step.timers.setNoLaterThan(step.timers.ofDag(), TimerKind.CONTINUE, step.now);
      return false;
    }
    Optional<Run> next =
        mayAdmit
            ? candidates().filter(run -> countAgainst(candidate(run)) < places()).findFirst()
            : Optional.empty();
    next.ifPresent(this::admit);
    mayAdmit = next.isPresent();
    return mayAdmit;
  }

  private void admit(Run run) {
    WaitingRun own = waitsOf(run.key());
    if (own == null && !step.previousRuns.allowStart(run)) {
      dequeue(run);
      enqueue(run);
      step.touch(run);
      return;
    }
    Candidate candidate = candidate(run);
    List<WaitingRun> yielding =
        step.dag.getWaitingRuns().stream()
            .filter(other -> !other.getGaveWay() && givesWay(other, candidate))
            .sorted(comparing(WaitingRun::getKey).reversed())
            .toList();
    for (WaitingRun other : yielding) {
      if (holders() >= places()) {
        other.setGaveWay(true);
        step.explanations.changed(step.runs.get(other.getKey()));
      }
    }
    if (own != null) {
      own.setGaveWay(false);
      record(own);
      step.touch(run);
    } else {
      dequeue(run);
      step.dag.setRunningRuns(step.dag.getRunningRuns() + 1);
      step.lifecycle.start(run);
    }
  }

  /**
   * The head of the queue and the runs that gave way. Beside waiting runs, also the first of each
   * chain, which they may be waiting for.
   */
  private Stream<Run> candidates() {
    List<WaitingRun> waiting = step.dag.getWaitingRuns();
    List<Run> found = new ArrayList<>();
    if (step.dag.getQueuedRuns() > 0 && (holders() < places() || !waiting.isEmpty())) {
      headOfQueue().ifPresent(found::add);
      for (String chain :
          waiting.isEmpty()
              ? List.<String>of()
              : List.of(Keys.SLOT_CHAIN, Keys.UNSCHEDULED_CHAIN)) {
        step.runs
            .unfinished(chain)
            .filter(run -> run.is(RunState.QUEUED) && !run.row.getParked())
            .findFirst()
            .ifPresent(found::add);
      }
    }
    waiting.stream()
        .filter(WaitingRun::getGaveWay)
        .forEach(run -> found.add(step.runs.get(run.getKey())));
    return found.stream()
        .filter(run -> run.is(RunState.RUNNING) || !step.publishing.isDoomed(run))
        .sorted(comparing((Run run) -> run.row.getLogicalDate()).thenComparing(Run::key));
  }

  /** A run is usually alone in the queue, and then the store need not be searched. */
  private Optional<Run> headOfQueue() {
    return justQueued != null && step.dag.getQueuedRuns() == 1
        ? Optional.of(justQueued)
        : step.table
            .first(Keys.QUEUE, Keys.endOf(Keys.QUEUE), PointerRow.class)
            .map(step.runs::target);
  }

  private record Candidate(String key, Instant logicalDate, boolean isWaiting) {
    boolean sharesChainWith(WaitingRun run) {
      return Keys.chainOf(key).equals(Keys.chainOf(run.getKey()));
    }

    boolean comesBefore(String otherKey) {
      return key.compareTo(otherKey) < 0;
    }
  }

  private Candidate candidate(Run run) {
    WaitingRun own = waitsOf(run.key());
    return new Candidate(
        run.key(),
        run.row.getLogicalDate(),
        own != null && (own.getOnPast() || own.getOnOtherDag()));
  }

  private int countAgainst(Candidate candidate) {
    int count = step.dag.getRunningRuns();
    for (WaitingRun run : step.dag.getWaitingRuns()) {
      // A run that gave way keeps its claim only against the runs behind it.
      boolean isAhead =
          candidate.sharesChainWith(run)
              && !candidate.comesBefore(run.getKey())
              && !candidate.key().equals(run.getKey());
      count -= (run.getGaveWay() ? !isAhead : givesWay(run, candidate)) ? 1 : 0;
    }
    return count;
  }

  private boolean givesWay(WaitingRun run, Candidate candidate) {
    if (!candidate.sharesChainWith(run)) {
      // Other DAGs wait only for slots. Beyond that, two runs that both wait must not take the
      // place from each other for ever.
      return (run.getOnPast() && !candidate.isWaiting())
          || (Keys.chainOf(candidate.key()).equals(Keys.SLOT_CHAIN)
              && step.watchers.mayWaitFor(candidate.logicalDate()));
    }
    for (WaitingRun link = run; link != null && candidate.comesBefore(link.getKey()); ) {
      // What the other DAG waits for is not known here, only that someone waits for the candidate.
      if (link.getOnOtherDag() && step.watchers.mayWaitFor(candidate.logicalDate())) {
        return true;
      }
      if (!link.getOnPast()) {
        return false;
      }
      Optional<Run> previous =
          step.runs
              .before(link.getKey())
              .filter(found -> found.is(RunState.RUNNING) && candidate.comesBefore(found.key()));
      if (previous.isEmpty()) {
        return true;
      }
      link = waitsOf(previous.get().key());
      if (link != null && link.getGaveWay()) {
        return true;
      }
    }
    return false;
  }

  private int places() {
    return step.versions.current().dag.concurrency().maxActiveRuns();
  }

  private long holders() {
    return step.dag.getRunningRuns()
        - step.dag.getWaitingRuns().stream().filter(WaitingRun::getGaveWay).count();
  }

  private @Nullable WaitingRun waitsOf(String key) {
    for (WaitingRun run : step.dag.getWaitingRuns()) {
      if (run.getKey().equals(key)) {
        return run;
      }
    }
    return null;
  }

  private void record(WaitingRun run) {
    step.dag.getWaitingRuns().removeIf(other -> other.getKey().equals(run.getKey()));
    if (run.getOnPast() || run.getOnOtherDag() || run.getGaveWay()) {
      step.dag.getWaitingRuns().add(run);
    }
  }

  private void count(Run run, int change) {
    if (run.row.getParked()) {
      step.dag.setParkedRuns(step.dag.getParkedRuns() + change);
    } else {
      step.dag.setQueuedRuns(step.dag.getQueuedRuns() + change);
    }
  }

  private static String indexKey(Run run) {
    return run.row.getParked()
        ? Keys.PARKED + run.key()
        : Keys.byDate(Keys.QUEUE, run.row.getLogicalDate(), run.key());
  }
}

package dev.belfry.scheduler.engine.run;

import static java.util.Comparator.comparing;

import dev.belfry.events.RunState;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.output.Reasons;
import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.state.Chain;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.DagTimer;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.Places;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunKey;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.scheduler.engine.state.WatchList;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Shares out a DAG's {@code max_active_runs} places, oldest logical date first. */
public final class Admission {
  /** A run that wants a place, or a slot that wants a run. */
  private record Candidate(RunKey key, Instant logicalDate, boolean isWaiting) {
    boolean sharesChainWith(Places.Waiter run) {
      return key.chain() == run.key().chain();
    }
  }

  private final Instant now;
  private final DagState dag;
  private final Versions versions;
  private final Runs runs;
  private final Places places;
  private final WatchList watches;
  private final Outbox outbox;
  private final Statuses statuses;
  private final RunQueue queue;
  private final RunGate gate;
  private final RunMachine machine;

  public Admission(
      Instant now,
      DagState dag,
      Versions versions,
      Runs runs,
      Places places,
      WatchList watches,
      Outbox outbox,
      Statuses statuses,
      RunQueue queue,
      RunGate gate,
      RunMachine machine) {
    this.now = now;
    this.dag = dag;
    this.versions = versions;
    this.runs = runs;
    this.places = places;
    this.watches = watches;
    this.outbox = outbox;
    this.statuses = statuses;
    this.queue = queue;
    this.gate = gate;
    this.machine = machine;
  }

  /**
   * Whether a slot may get a run. A run in the queue shows that there is no room, unless it is
   * parked.
   */
  public boolean hasRoomFor(Instant slot) {
    int parked = places.parkedBefore(slot, limit());
    return countAgainst(new Candidate(RunKey.ofSlot(slot), slot, false)) + parked < limit();
  }

  /**
   * What {@code why} says of something that lacks a place. It points to the DAG, whose runs hold
   * them.
   *
   * @param before the start of the sentence
   */
  public Wait explain(String before) {
    return new Wait(
        null,
        before + "the DAG has its max_active_runs of " + limit() + " under way",
        null,
        false,
        Reasons.onDag(dag.id()));
  }

  /** Takes note of whether a run now waits on its previous run or on another DAG. */
  void noteWaits(Run run) {
    boolean onPast = run.tasks().anyIn(TaskFlag.HELD_BY_PAST);
    boolean onOtherDag = run.tasks().anyIn(TaskFlag.WATCHING);
    boolean differs =
        places
            .waiter(run.key())
            .map(before -> before.onPast() != onPast || before.onOtherDag() != onOtherDag)
            .orElse(onPast || onOtherDag);
    if (run.is(RunState.RUNNING) && differs) {
      places.noteWaits(run, onPast, onOtherDag, places.hasGivenWay(run));
      queue.reconsider();
    }
  }

  /** Gives a place to the oldest run that can have one. Returns false if there is none. */
  boolean admitOne() {
    if (!queue.isWorthALook()) {
      return false;
    }
    if (!outbox.hasBudget()) {
      dag.timers().setNoLaterThan(DagTimer.ADMIT, now);
      return false;
    }
    Optional<Run> next =
        candidates().filter(run -> countAgainst(candidate(run)) < limit()).findFirst();
    next.ifPresentOrElse(this::admit, queue::noteNoneCanStart);
    return next.isPresent();
  }

  private void admit(Run run) {
    Optional<Places.Waiter> own = places.waiter(run.key());
    if (own.isEmpty() && !gate.check(run)) {
      queue.refile(run);
      run.noteChange();
      return;
    }
    Candidate candidate = candidate(run);
    List<Places.Waiter> yielding =
        places.waiters().stream()
            .filter(other -> !other.gaveWay() && givesWay(other, candidate))
            .sorted(comparing(Places.Waiter::key).reversed())
            .toList();
    for (Places.Waiter other : yielding) {
      if (holders() >= limit()) {
        places.noteGaveWay(other);
        statuses.changed(runs.get(other.key()));
      }
    }
    if (own.isPresent()) {
      places.noteWaits(run, own.get().onPast(), own.get().onOtherDag(), false);
      run.noteChange();
    } else {
      machine.start(run);
    }
  }

  /**
   * The head of the queue, and the runs that gave way. A waiting run may be waiting for one that is
   * further back in the queue, so beside such runs the first of each chain is a candidate too.
   */
  private Stream<Run> candidates() {
    List<Run> found = new ArrayList<>();
    if (places.queued() > 0 && (holders() < limit() || places.hasWaiters())) {
      places.firstQueued().ifPresent(found::add);
      for (Chain chain : places.hasWaiters() ? List.of(Chain.values()) : List.<Chain>of()) {
        runs.unfinished(chain)
            .filter(run -> run.is(RunState.QUEUED) && !run.isParked())
            .findFirst()
            .ifPresent(found::add);
      }
    }
    places.waiters().stream()
        .filter(Places.Waiter::gaveWay)
        .forEach(waiter -> found.add(runs.get(waiter.key())));
    return found.stream()
        .filter(run -> run.is(RunState.RUNNING) || !(run.isDoomed() || run.isStopping()))
        .sorted(comparing(Run::logicalDate).thenComparing(Run::key));
  }

  private Candidate candidate(Run run) {
    return new Candidate(
        run.key(),
        run.logicalDate(),
        places.waiter(run.key()).filter(Places.Waiter::waits).isPresent());
  }

  /** How many running runs would keep their places against this candidate. */
  private int countAgainst(Candidate candidate) {
    int count = places.running();
    for (Places.Waiter run : places.waiters()) {
      // A run that gave way keeps its claim only against the runs behind it.
      boolean isAhead = candidate.sharesChainWith(run) && run.key().isBefore(candidate.key());
      count -= (run.gaveWay() ? !isAhead : givesWay(run, candidate)) ? 1 : 0;
    }
    return count;
  }

  /**
   * Whether a run that is waiting lets the candidate have its place.
   *
   * <p>The invariant: <b>no run keeps a place from a run that it may be waiting for.</b> Otherwise
   * each would wait for the other for ever.
   *
   * <p>For example, a DAG has one place, and its task {@code load} has {@code depends_on_past}.
   * Monday's {@code load} failed, so Tuesday's run holds the place and waits. Someone clears
   * Monday, which is queued and needs the place. Tuesday gives way, Monday runs, and Tuesday is
   * admitted again. Tuesday would not give way to Wednesday, which it cannot be waiting for.
   *
   * <p>The wait may be indirect. Wednesday waits for Tuesday, which waits for Monday, so the loop
   * follows the chain back to the candidate. It may also pass through another DAG, whose rows are
   * not here. All that is known then is whether some DAG waits for the candidate, so a run that
   * waits on another DAG gives way to every earlier slot that is being watched.
   */
  private boolean givesWay(Places.Waiter run, Candidate candidate) {
    if (!candidate.sharesChainWith(run)) {
      // A run that is held by its past may wait for days, so it lets the other chain through. Two
      // runs that both wait would take the place from each other for ever, so it gives way only to
      // a candidate that is not waiting itself, or to a slot that another DAG is watching.
      return (run.onPast() && !candidate.isWaiting())
          || (candidate.key().chain() == Chain.SLOTS && watches.anyFrom(candidate.logicalDate()));
    }
    for (Places.Waiter link = run; link != null && candidate.key().isBefore(link.key()); ) {
      if (link.onOtherDag() && watches.anyFrom(candidate.logicalDate())) {
        return true;
      }
      if (!link.onPast()) {
        return false;
      }
      Optional<Run> previous =
          runs.before(link.key())
              .filter(found -> found.is(RunState.RUNNING) && candidate.key().isBefore(found.key()));
      if (previous.isEmpty()) {
        return true;
      }
      link = places.waiter(previous.get().key()).orElse(null);
      if (link != null && link.gaveWay()) {
        return true;
      }
    }
    return false;
  }

  private int limit() {
    return versions.current().dag.concurrency().maxActiveRuns();
  }

  private long holders() {
    return places.running() - places.waiters().stream().filter(Places.Waiter::gaveWay).count();
  }
}

package dev.belfry.scheduler.engine;

import dev.belfry.model.text.Times;
import dev.belfry.schemas.Wrappers;
import dev.belfry.state.DagRow;
import dev.belfry.state.SlotCursor;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * One input being applied to one DAG: its rows, its outputs so far, and the concerns that act on
 * them.
 */
final class Step {
  /**
   * Work that can go on later stops at this many outputs, so that one DAG cannot hold up its
   * partition.
   */
  private static final int OUTPUT_BUDGET = 500;

  final Engine engine;
  final String dagId;
  final Table table;
  final DagRow dag;
  final Instant now;
  final Instant upSince;
  private final Moment moment;
  private final Duration clockJump;

  final Versions versions = new Versions(this);
  final Runs runs = new Runs(this);
  final Timers timers = new Timers(this);
  final Events events = new Events(this);

  final Publishing publishing = new Publishing(this);
  final Commands commands = new Commands(this);
  final Slots slots = new Slots(this);
  final Skips skips = new Skips(this);
  final Backfills backfills = new Backfills(this);
  final Admission admission = new Admission(this);
  final RunLifecycle lifecycle = new RunLifecycle(this);
  final Reruns reruns = new Reruns(this);
  final Retention retention = new Retention(this);

  final TaskFlow flow = new TaskFlow(this);
  final TaskLifecycle tasks = new TaskLifecycle(this);
  final Attempts attempts = new Attempts(this);
  final Stops stops = new Stops(this);
  final Setups setups = new Setups(this);
  final HeldMessages held = new HeldMessages(this);
  final Moves moves = new Moves(this);
  final Forgetting forgetting = new Forgetting(this);
  final Definitions definitions = new Definitions(this);

  final Patrol patrol = new Patrol(this);

  final PreviousRuns previousRuns = new PreviousRuns(this);
  final Waits waits = new Waits(this);
  final Watchers watchers = new Watchers(this);
  final Followers followers = new Followers(this);
  final PoolTickets poolTickets = new PoolTickets(this);

  final Lateness lateness = new Lateness(this);
  final SlotDeadlines slotDeadlines = new SlotDeadlines(this);
  final Overruns overruns = new Overruns(this);
  final CallbackRetries callbacks = new CallbackRetries(this);
  final Explanations explanations = new Explanations(this);

  private final List<SpecificRecord> outputs = new ArrayList<>();
  private final List<SpecificRecord> lastOutputs = new ArrayList<>();
  private final Set<Run> touched = new LinkedHashSet<>();

  Step(Engine engine, Rows rows, String dagId, Moment moment) {
    this(engine, new Table(rows, engine.codec, dagId), dagId, moment);
  }

  Step(Engine engine, Table table, String dagId, Moment moment) {
    this.engine = engine;
    this.dagId = dagId;
    this.table = table;
    this.moment = moment;
    DagRow stored = table.get(Keys.HEAD, DagRow.class);
    this.dag = stored != null ? stored : unknownDag(moment);
    this.clockJump = ClockJumps.since(dag, moment);
    this.now = Times.later(moment.now(), dag.getNow().plus(clockJump));
    this.upSince = moment.upSince();
  }

  /** Brings the rows up to this release and this clock. It comes before any input. */
  void catchUp() {
    dag.setNow(now);
    dag.setClockShiftMs(moment.clockShiftMillis());
    new Migration(this).run();
    if (!clockJump.isZero()) {
      new ClockJumps(this).allowFor(clockJump);
    }
  }

  static DagRow unknownDag(Moment moment) {
    Instant now = moment.now();
    var dag = new DagRow();
    dag.setFormat(Migration.FORMAT);
    dag.setClockShiftMs(moment.clockShiftMillis());
    dag.setNow(now);
    dag.setSlots(
        new SlotCursor(
            now,
            null,
            null,
            null,
            false,
            new ArrayList<>(),
            null,
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            null));
    dag.setNewestSlotRun(Instant.EPOCH);
    dag.setWaitingRuns(new ArrayList<>());
    dag.setBackfills(new ArrayList<>());
    dag.setArrivals(new ArrayList<>());
    dag.setTimers(new HashMap<>());
    dag.setShrunkRuns(new HashMap<>());
    return dag;
  }

  boolean isPublished() {
    return dag.getVersion() > 0 && !dag.getDeleted();
  }

  /** As others are told. */
  boolean isPaused() {
    return dag.getPaused() || dag.getSetAside() != null;
  }

  /** Whether slots wait, because the DAG is paused or deleted. */
  boolean isStopped() {
    return dag.getPaused() || !isPublished();
  }

  long nextNumber() {
    dag.setCounter(dag.getCounter() + 1);
    return dag.getCounter();
  }

  void emit(SpecificRecord output) {
    outputs.add(output);
  }

  void send(String to, SpecificRecord body) {
    outputs.add(Wrappers.envelope(to, now, body));
  }

  /** Sends after everything else of this step. */
  void sendLast(String to, SpecificRecord body) {
    lastOutputs.add(Wrappers.envelope(to, now, body));
  }

  boolean hasBudget() {
    return outputs.size() < OUTPUT_BUDGET;
  }

  /** Says that something changed in a run, so that {@link #settle} draws the consequences. */
  void touch(Run run) {
    touched.add(run);
  }

  /** Advances runs and admits others until nothing more follows. */
  void settle() {
    do {
      while (!touched.isEmpty()) {
        Run run = touched.iterator().next();
        flow.advance(run);
        touched.remove(run);
        admission.noteWaits(run);
        lifecycle.endIfDone(run);
        explanations.changed(run);
      }
    } while (admission.admitOne());
  }

  Outcome finish() {
    runs.save();
    timers.finish();
    // A mistyped id should leave no trace, once its refusal is forgotten.
    if (dag.getSequence() > 0
        || dag.getTimersDue() != null
        || dag.getWatchers() > 0
        || dag.getFollowers() > 0) {
      table.put(Keys.HEAD, dag);
    } else {
      table.delete(Keys.HEAD);
    }
    outputs.addAll(lastOutputs);
    return new Outcome(table.changes(), outputs, wakeAt(), isBusy(), null);
  }

  Outcome finishWithOnly(SpecificRecord output) {
    return new Outcome(Map.of(), List.of(output), wakeAt(), isBusy(), null);
  }

  private boolean isBusy() {
    return dag.getRunningRuns() > 0 || dag.getStops() > 0;
  }

  private @Nullable Instant wakeAt() {
    if (dag.getSetAside() != null) {
      return dag.getSuspendedUntil();
    }
    Instant timersDue = dag.getTimersDue();
    Instant slotsDue = dag.getSlots().getCheckAt();
    return timersDue == null
        ? slotsDue
        : slotsDue == null ? timersDue : Times.earlier(timersDue, slotsDue);
  }
}

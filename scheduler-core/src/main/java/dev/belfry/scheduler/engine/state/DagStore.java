package dev.belfry.scheduler.engine.state;

import dev.belfry.model.text.Times;
import dev.belfry.state.DagRow;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One DAG's rows, opened for one step. Nothing is written until {@link #changes} is asked for. */
public final class DagStore {
  /** Rows of a lower format are migrated when their DAG next takes a step. */
  public static final int FORMAT = 1;

  public final Instant now;
  public final Outbox outbox;
  public final DagState dag;
  public final Definitions definitions;
  public final Versions versions;
  public final Runs runs;
  public final QueuedTasks queued;
  public final Places places;
  public final Archive archive;
  public final SlotPosition slots;
  public final SkipLedger skips;
  public final BackfillList backfills;
  public final StopList stops;
  public final WatchList watches;
  public final FollowerList followers;
  public final Baselines baselines;
  public final CallbackLedger callbacks;
  public final AnswerLog answers;
  public final HeldQueue held;
  public final Walks walks;
  public final DueTimers dueTimers;
  public final TimeShift timeShift;
  public final DamagedRows damagedRows;

  private final Table table;
  private final DagRow head;
  private final Timers timers;

  private DagStore(Table table, String dagId, Moment moment, VersionCache cache) {
    DagRow stored = table.get(Keys.HEAD, DagRow.class);
    this.table = table;
    head = stored != null ? stored : DagState.newHead(moment);
    now = Times.later(moment.now(), head.getNow().plus(TimeShift.jumpSince(head, moment)));
    outbox = new Outbox(now, table);
    timers = new Timers(table, head);
    dag = new DagState(dagId, head, timers);
    definitions = new Definitions(table, head, dag, outbox);
    versions = new Versions(dagId, table, head, cache, definitions);
    runs = new Runs(new Scope(dagId, table, head, timers, versions, outbox));
    queued = new QueuedTasks(head, runs);
    places = new Places(table, head, runs);
    archive = new Archive(table, head, runs);
    slots = new SlotPosition(head, versions);
    skips = new SkipLedger(table, head.getSlots(), versions);
    backfills = new BackfillList(head);
    stops = new StopList(table, head, timers, outbox, runs);
    watches = new WatchList(table, head, timers);
    followers = new FollowerList(table, head);
    baselines = new Baselines(table, versions, now);
    callbacks = new CallbackLedger(dagId, table, timers, outbox);
    answers = new AnswerLog(table, timers, now);
    held = new HeldQueue(table, dag);
    walks = new Walks(now, table, head, dag, outbox, runs);
    dueTimers = new DueTimers(table, head, timers, runs, outbox);
    timeShift = new TimeShift(table, head, moment, now, runs, dueTimers);
    damagedRows = new DamagedRows(dagId, table, head, outbox, runs, stops);
  }

  /**
   * Reads the head row, and no other yet.
   *
   * @throws Unreadable if its head row cannot be read
   */
  public static DagStore open(
      Rows rows, RowCodec codec, String dagId, Moment moment, VersionCache cache) {
    return new DagStore(new Table(rows, codec, dagId), dagId, moment, cache);
  }

  /**
   * Replaces a head row that cannot be read. What it counted is lost, so the new one counts on from
   * the time in milliseconds, which is beyond any number that the DAG can have used.
   */
  public static DagStore withNewHead(
      Rows rows, RowCodec codec, String dagId, Moment moment, VersionCache cache) {
    var table = new Table(rows, codec, dagId);
    DagRow head = DagState.newHead(moment);
    head.setSequence(moment.now().toEpochMilli());
    head.setCounter(moment.now().toEpochMilli());
    head.setNewestSlotRun(null);
    head.setFirstPublishedAt(moment.now());
    table.put(Keys.HEAD, head);
    var store = new DagStore(table, dagId, moment, cache);
    head.setVersion(store.versions.stored().stream().max(Comparator.naturalOrder()).orElse(0));
    return store;
  }

  /** The rows to write, with null for those to delete. It ends the step. */
  public Map<String, byte @Nullable []> changes() {
    runs.save();
    timers.finish();
    // A command for a mistyped id is refused. Once that answer has expired, no row is left of it.
    if (head.getSequence() > 0
        || head.getTimersDue() != null
        || head.getWatchers() > 0
        || head.getFollowers() > 0) {
      table.put(Keys.HEAD, head);
    } else {
      table.delete(Keys.HEAD);
    }
    return table.changes();
  }

  /** Whether a worker may be running something of this DAG. */
  public boolean isBusy() {
    return head.getRunningRuns() > 0 || head.getStops() > 0;
  }

  /** It counts this step's timers only after {@link #changes}. */
  public @Nullable Instant wakeAt() {
    if (head.getSetAside() != null) {
      return head.getSuspendedUntil();
    }
    Instant timersDue = head.getTimersDue();
    Instant slotsDue = head.getSlots().getCheckAt();
    return timersDue == null
        ? slotsDue
        : slotsDue == null ? timersDue : Times.earlier(timersDue, slotsDue);
  }
}

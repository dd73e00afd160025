package dev.belfry.scheduler.streams;

import dev.belfry.client.Retry;
import dev.belfry.client.Wrappers;
import dev.belfry.model.text.Scalars;
import dev.belfry.model.text.Times;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Credit;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.protocol.Envelope;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.Marker;
import dev.belfry.protocol.Status;
import dev.belfry.scheduler.dispatch.Dispatcher;
import dev.belfry.scheduler.dispatch.ReadyIndex;
import dev.belfry.scheduler.engine.Engine;
import dev.belfry.scheduler.engine.EngineSettings;
import dev.belfry.scheduler.engine.Input;
import dev.belfry.scheduler.engine.Message;
import dev.belfry.scheduler.engine.Outcome;
import dev.belfry.scheduler.engine.state.Moment;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.scheduler.engine.state.RowCodec;
import dev.belfry.scheduler.engine.state.Rows;
import dev.belfry.schemas.BelfryException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.avro.specific.SpecificRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which of one partition's DAGs and pools takes a step, and when. It knows nothing of
 * Kafka: all that it writes goes to its rows or its {@link Outlet}, and those commit together.
 */
final class Partition {
  private static final Logger LOG = LoggerFactory.getLogger(Partition.class);

  /** Thousands of DAGs may be due at once. Waking stops after this long, to let reports in. */
  private static final long WAKE_SLICE_MILLIS = 20;

  private record Prepared(Outcome outcome, Runnable write) {}

  private final int number;
  private final PartitionRows rows;
  private final SteadyTime time;
  private final Pace pace;
  private final StallDetector stalls;
  private final Outlet outlet;
  private final Runnable commit;
  private final WakeIndex wakes;
  private final ReadyRows readyRows;
  private final ReadyIndex ready;
  private final Dispatcher dispatcher;
  private final WorkerRegistry workers;
  private final QueueStatuses queueStatuses;
  private final long firstTerm = ThreadLocalRandom.current().nextLong();
  private final Engine engine;
  private final PartitionClock clock;
  private final Refresher refresher;
  private final TimerWatermark watermark;

  /** It only reads its rows. Nothing happens until {@link #start}. */
  Partition(
      int number,
      PartitionRows rows,
      RowCodec codec,
      EngineSettings settings,
      SteadyTime time,
      ThisThread thread,
      Outlet outlet) {
    this.number = number;
    this.rows = rows;
    this.time = time;
    this.pace = thread.pace();
    this.stalls = thread.stalls();
    this.outlet = outlet;
    this.commit = outlet::requestCommit;
    this.wakes = new WakeIndex(rows, codec, now());
    this.readyRows = new ReadyRows(rows, codec);
    this.ready = readyRows.load();
    this.dispatcher = new Dispatcher(number, ready, this::write);
    this.workers = new WorkerRegistry(rows, codec, dispatcher);
    this.queueStatuses = new QueueStatuses(number, ready, workers, this::write);
    this.engine = new Engine(settings, codec, workers::serves);
    this.clock = new PartitionClock(rows, number, time);
    this.refresher = new Refresher(rows, wakes::busy);
    this.watermark =
        new TimerWatermark(number, now(), wakes::hasBusy, this::lastStall, this::sendMarker);
  }

  void start() {
    refresher.expect(clock.read().shiftMillis());
    outlet.tickBy(now());
  }

  /**
   * Takes one record of the inbox or of the reports.
   *
   * @param wrapper is asked only if the record is new, and is empty if that cannot be decoded
   */
  void receive(
      String topic, long offset, Instant writtenAt, Supplier<Optional<SpecificRecord>> wrapper) {
    worked();
    if (rows.advance(topic, offset, writtenAt.toEpochMilli())) {
      wrapper.get().ifPresent(found -> receive(found, writtenAt));
    }
    tick();
  }

  /** Wakes the DAGs that are due, as far as that is safe, and says when to be called again. */
  void tick() {
    refresher.expect(clock.read().shiftMillis());
    Instant safe = watermark.advance(now(), wakes::firstWakeAfter);
    long end = time.milliseconds() + WAKE_SLICE_MILLIS;
    BooleanSupplier hasTime = () -> time.milliseconds() < end;
    for (Optional<String> owner = wakes.dueBy(safe);
        owner.isPresent() && hasTime.getAsBoolean();
        owner = wakes.dueBy(safe)) {
      Meters.woke(wakes.nextWake(), now());
      step(owner.get(), new Input.Wake(safe));
      pace.woke();
    }
    refresher.goOn(hasTime, owner -> step(owner, new Input.Refresh()));
    Meters.nextWake(this, wakes.nextWake());
    Instant dispatchBy = dispatch();
    if (wakes.dueBy(safe).isPresent() || refresher.isUnderWay()) {
      pace.hasMoreToWake();
      outlet.tickBy(now());
    } else {
      outlet.tickBy(Times.earlier(dispatchBy, watermark.nextAction(wakes.nextWake())));
    }
  }

  /** Returns when there is next something to do for the queues. */
  private Instant dispatch() {
    readyRows.store();
    dispatcher.enterTerm(term());
    return Times.earlier(dispatcher.tell(now()), queueStatuses.publishIfDue(now()));
  }

  /** It is another after each start and each stall. */
  private long term() {
    return firstTerm + lastStall().toEpochMilli();
  }

  void close() {
    refresher.close();
    Meters.nextWake(this, null);
  }

  private void receive(SpecificRecord wrapper, Instant writtenAt) {
    SpecificRecord body = Wrappers.bodyOf(wrapper);
    if (body instanceof Marker marker) {
      watermark.readBack(marker, now());
    } else if (body != null && wrapper instanceof Envelope envelope) {
      deliver(envelope.getTo(), body, envelope.getSentAt());
    } else if (body instanceof Credit credit) {
      pace.reported();
      spend(credit);
    } else if (body instanceof AttemptResult result) {
      report(result.getAttempt().getDagId(), result, writtenAt);
      Optional.ofNullable(result.getCredit()).ifPresent(this::spend);
    } else if (body instanceof DeliveryReport report) {
      report(report.getDagId(), report, writtenAt);
    } else if (body instanceof Heartbeat heartbeat && WorkerRegistry.isWellFormed(heartbeat)) {
      heartbeat(heartbeat, writtenAt);
    } else {
      LOG.warn(
          "Ignoring a record of partition {} that is malformed, or of a later release", number);
    }
  }

  private void report(String dagId, SpecificRecord body, Instant writtenAt) {
    pace.reported();
    deliver(dagId, body, writtenAt);
  }

  private void spend(Credit credit) {
    if (WorkerRegistry.isWellFormed(credit)) {
      dispatcher.enterTerm(term());
      dispatcher.spend(credit, now(), turn -> step(turn.owner(), turn.slot()));
    }
  }

  private void heartbeat(Heartbeat heartbeat, Instant writtenAt) {
    workers
        .hear(heartbeat, writtenAt, this::publishWorker)
        .ifPresent(news -> wakes.busy().forEach(owner -> step(owner, news)));
    heartbeat.getAttempts().stream()
        .collect(Collectors.groupingBy(AttemptId::getDagId, TreeMap::new, Collectors.toList()))
        .forEach(
            (dagId, attempts) ->
                deliver(
                    dagId,
                    new Heartbeat(
                        heartbeat.getWorker(),
                        heartbeat.getRole(),
                        List.of(),
                        0,
                        0,
                        attempts,
                        false,
                        false,
                        0L,
                        null),
                    writtenAt));
  }

  /** Every partition hears every worker, so the first is enough to say how they stand. */
  private void publishWorker(Status status) {
    if (number == 0) {
      write(status);
    }
  }

  /** For a record of the partition's own, which says itself where it goes. */
  private void write(SpecificRecord output) {
    outlet.prepare("", List.of(output)).run();
    worked();
  }

  private void deliver(String key, SpecificRecord body, Instant sentAt) {
    Owner owner = Owner.of(key);
    Message.of(owner, body, sentAt)
        .filter(any -> Scalars.isId(owner.name()) && outlet.owns(key))
        .ifPresentOrElse(
            message -> step(key, message),
            () ->
                LOG.warn(
                    "Ignoring a {} that does not belong in partition {}",
                    body.getSchema().getName(),
                    number));
  }

  private void step(String owner, Input input) {
    Supplier<Prepared> apply =
        () ->
            engine.apply(
                rows, Owner.of(owner), input, moment(), outcome -> prepare(owner, outcome));
    Prepared prepared = Rows.Failure.unwrap(() -> Retry.untilRegistryAnswers(apply));
    clock.store();
    Outcome outcome = prepared.outcome();
    if (outcome.failure() != null && !(outcome.failure() instanceof BelfryException)) {
      LOG.error("A step of {} failed", owner, outcome.failure());
    }
    outcome.changes().forEach(rows::put);
    outcome.outputs().forEach(Meters::count);
    wakes.update(owner, outcome.wakeAt(), outcome.busy());
    ready.update(owner, outcome.ready());
    prepared.write().run();
    worked();
  }

  private Prepared prepare(String owner, Outcome outcome) {
    outcome.changes().values().forEach(bytes -> Router.requireFits(bytes, "a stored row"));
    return new Prepared(outcome, outlet.prepare(owner, outcome.outputs()));
  }

  private Moment moment() {
    PartitionClock.Reading reading = clock.read();
    return new Moment(reading.now(), watermark.upSince(reading.now()), reading.shiftMillis());
  }

  private void worked() {
    stalls.noteAlive();
    pace.worked(commit);
  }

  /**
   * It is given by the wall clock, and so moves when that jumps. A jump therefore counts as a stall
   * too.
   */
  private Instant lastStall() {
    return stalls.lastStall().plusMillis(time.read().jumpedMillis());
  }

  private void sendMarker(SpecificRecord marker) {
    outlet.sendMarker(marker);
    pace.sentMarker();
  }

  private Instant now() {
    return time.read().wall();
  }
}

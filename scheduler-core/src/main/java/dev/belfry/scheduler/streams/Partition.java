package dev.belfry.scheduler.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.client.Cluster;
import dev.belfry.client.Retry;
import dev.belfry.client.Topic;
import dev.belfry.client.Wrappers;
import dev.belfry.model.text.Scalars;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Claim;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.protocol.Envelope;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.Marker;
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
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The DAGs and pools of one partition. Their rows, timers and events commit together. */
final class Partition {
  private static final Logger LOG = LoggerFactory.getLogger(Partition.class);

  private static final String ORDER_KEY = StoredRows.OWN + "order";

  /** Waking goes on for this long at a time, and then lets reports in. */
  private static final Duration WAKE_SLICE = Duration.ofMillis(20);

  private record Prepared(Outcome outcome, List<Outbound> records) {}

  private final ProcessorContext<String, Outbound> context;
  private final Runnable commit;
  private final Cluster cluster;
  private final Router router;
  private final int number;
  private final Pace pace = Pace.current();
  private final StoredRows rows;
  private final WakeIndex wakes;
  private final WorkerRegistry workers;
  private final Engine engine;
  private final TimerWatermark watermark;
  private final PartitionClock clock;
  private final Refresher refresher;
  private final Alarm alarm;
  private long order;

  Partition(
      ProcessorContext<String, Outbound> context,
      Cluster cluster,
      Router router,
      Markers markers,
      RowCodec codec,
      Queues queues,
      EngineSettings settings) {
    this.context = context;
    this.commit = context::commit;
    this.cluster = cluster;
    this.router = router;
    this.number = context.taskId().partition();
    this.rows = new StoredRows(context.getStateStore(PartitionProcessor.STORE));
    this.wakes = new WakeIndex(rows, codec);
    this.workers = new WorkerRegistry(rows, codec, queues);
    this.engine = new Engine(settings, codec, workers::serves);
    this.clock = new PartitionClock(rows, number);
    this.refresher = new Refresher(rows, wakes::busy);
    refresher.expect(clock.read().shiftMillis());
    this.watermark =
        new TimerWatermark(
            number,
            now(),
            wakes::hasBusy,
            // Measured against the wall clock, the last gap moves when that jumps, so a jump counts
            // as one too.
            () -> pace.lastGap().plusMillis(SteadyTime.PROCESS.read().jumpedMillis()),
            marker -> {
              markers.send(number, marker);
              pace.sentMarker();
            });
    this.alarm = new Alarm(context, pace, this::tick);
    byte[] stored = rows.get(ORDER_KEY);
    this.order = stored == null ? 0 : ByteBuffer.wrap(stored).getLong();
    alarm.ringBy(now());
  }

  void process(Record<byte[], byte[]> record) {
    RecordMetadata origin = context.recordMetadata().orElseThrow();
    pace.worked(commit);
    if (rows.advance(origin, record.timestamp())) {
      Class<? extends SpecificRecord> type = cluster.topicNamed(origin.topic()).type();
      decode(type, record, origin)
          .ifPresent(wrapper -> receive(wrapper, Instant.ofEpochMilli(record.timestamp())));
    }
    tick();
  }

  void close() {
    alarm.close();
    refresher.close();
    Meters.nextWake(this, null);
  }

  private Optional<SpecificRecord> decode(
      Class<? extends SpecificRecord> type, Record<byte[], byte[]> record, RecordMetadata origin) {
    try {
      return Optional.of(
          Retry.untilRegistryAnswers(
              () -> cluster.wire().decode(type, record.headers(), record.value())));
    } catch (SerializationException e) {
      LOG.warn(
          "Ignoring offset {} of {}-{}: {}",
          origin.offset(),
          origin.topic(),
          origin.partition(),
          e.getMessage());
      return Optional.empty();
    }
  }

  private void receive(SpecificRecord wrapper, Instant writtenAt) {
    SpecificRecord body = Wrappers.bodyOf(wrapper);
    if (body instanceof Marker marker) {
      watermark.readBack(marker, now());
    } else if (body != null && wrapper instanceof Envelope envelope) {
      deliver(envelope.getTo(), body, envelope.getSentAt());
    } else if (body instanceof Claim claim) {
      pace.reported();
      deliver(claim.getAttempt().getDagId(), claim, writtenAt);
    } else if (body instanceof AttemptResult result) {
      pace.reported();
      deliver(result.getAttempt().getDagId(), result, writtenAt);
    } else if (body instanceof DeliveryReport report) {
      pace.reported();
      deliver(report.getDagId(), report, writtenAt);
    } else if (body instanceof Heartbeat heartbeat && WorkerRegistry.isWellFormed(heartbeat)) {
      heartbeat(heartbeat, writtenAt);
    }
  }

  private void heartbeat(Heartbeat heartbeat, Instant writtenAt) {
    // Every partition hears every worker, so one is enough to publish how they stand.
    Optional<Input.WorkerJoined> news =
        workers.hear(
            heartbeat,
            writtenAt,
            status -> {
              if (number == 0) {
                send(router.route(status.getOwner(), status));
              }
            });
    news.ifPresent(joined -> wakes.busy().forEach(owner -> step(owner, joined)));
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
                        0L),
                    writtenAt));
  }

  private void deliver(String owner, SpecificRecord body, Instant sentAt) {
    Optional<Message> message = Message.of(Owner.of(owner), body, sentAt);
    if (message.isPresent()
        && Scalars.isId(Owner.of(owner).name())
        && router.partitionOf(owner) == number) {
      step(owner, message.get());
    } else {
      LOG.warn(
          "Ignoring a {} that does not belong in partition {}", body.getSchema().getName(), number);
    }
  }

  private void tick() {
    refresher.expect(clock.read().shiftMillis());
    Instant safe = watermark.advance(now(), wakes::firstWakeAfter);
    long end = System.nanoTime() + WAKE_SLICE.toNanos();
    for (Optional<String> owner = wakes.dueBy(safe);
        owner.isPresent() && System.nanoTime() < end;
        owner = wakes.dueBy(safe)) {
      Meters.woke(wakes.nextWake(), now());
      step(owner.get(), new Input.Wake(safe));
      pace.woke();
    }
    refresher.goOn(end, owner -> step(owner, new Input.Refresh()));
    Meters.nextWake(this, wakes.nextWake());
    if (wakes.dueBy(safe).isPresent() || refresher.isUnderWay()) {
      pace.hasMoreToWake();
      alarm.ringBy(now());
    } else {
      alarm.ringBy(watermark.nextAction(wakes.nextWake()));
    }
  }

  private void step(String owner, Input input) {
    Prepared prepared =
        Rows.Failure.unwrap(
            () ->
                Retry.untilRegistryAnswers(
                    () ->
                        engine.apply(
                            rows,
                            Owner.of(owner),
                            input,
                            moment(),
                            outcome -> prepare(owner, outcome))));
    clock.store();
    Outcome outcome = prepared.outcome();
    if (outcome.failure() != null && !(outcome.failure() instanceof BelfryException)) {
      LOG.error("A step of {} failed", owner, outcome.failure());
    }
    outcome.changes().forEach(rows::put);
    outcome.outputs().forEach(Meters::count);
    wakes.update(owner, outcome.wakeAt(), outcome.busy());
    long before = order;
    prepared.records().forEach(this::send);
    if (order != before) {
      rows.put(ORDER_KEY, ByteBuffer.allocate(Long.BYTES).putLong(order).array());
    }
    pace.worked(commit);
  }

  private Moment moment() {
    PartitionClock.Reading time = clock.read();
    return new Moment(time.now(), watermark.upSince(time.now()), time.shiftMillis());
  }

  private Prepared prepare(String owner, Outcome outcome) {
    outcome.changes().values().forEach(bytes -> Router.requireFits(bytes, "a stored row"));
    return new Prepared(
        outcome, outcome.outputs().stream().map(output -> router.route(owner, output)).toList());
  }

  private void send(Outbound record) {
    var headers = new RecordHeaders();
    if (record.isEvent()) {
      headers.add(Topic.ORDER_HEADER, Long.toString(++order).getBytes(UTF_8));
    }
    if (record.isAwaited()) {
      pace.wroteAwaited();
    }
    record.forward(context, headers);
  }

  private static Instant now() {
    return Instant.ofEpochMilli(System.currentTimeMillis());
  }
}

package dev.belfry.scheduler.engine;

import dev.belfry.client.CommandClient;
import dev.belfry.client.Wrappers;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.model.Plugins;
import dev.belfry.model.text.Times;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Envelope;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.Publication;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.Wait;
import dev.belfry.protocol.WorkerId;
import dev.belfry.protocol.WorkerRole;
import dev.belfry.scheduler.dispatch.ReadyIndex;
import dev.belfry.scheduler.engine.state.Moment;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.scheduler.simulation.MemoryRows;
import dev.belfry.schemas.AvroJson;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;

/** One DAG named d, with inputs that a test makes by hand, as real workers would. */
final class Driven {
  static final WorkerId WORKER = new WorkerId("w", "first");

  final Set<String> queues = new HashSet<>(Set.of("default"));
  final List<SpecificRecord> outputs = new ArrayList<>();
  Instant now = Instant.parse("2026-03-02T00:00:00Z");
  Instant upSince = Instant.EPOCH;

  final MemoryRows rows = new MemoryRows();
  final Load load = new Load();
  final ReadyIndex ready = new ReadyIndex();
  private final EngineSettings settings;
  private long credits;
  private Engine engine;
  private Instant wakeAt;
  private long clockShift;

  Driven(String rest) {
    this(rest, false);
  }

  Driven(String rest, boolean endsNoops) {
    settings =
        new EngineSettings(
            Duration.ofMinutes(5), Duration.ofDays(30), null, true, endsNoops, Plugins.NONE);
    restart();
    publish(rest);
  }

  static Publication.Builder publication(String rest) {
    return Publication.newBuilder()
        .setCommandId(UUID.randomUUID().toString())
        .setDocument("{dag_id: d, " + rest + "}");
  }

  List<SpecificRecord> publish(String rest) {
    return send(publication(rest).clearCommandId().build());
  }

  List<SpecificRecord> beat(List<AttemptId> listed) {
    return send(
        Heartbeat.newBuilder()
            .setWorker(WORKER)
            .setRole(WorkerRole.TASKS)
            .setAttempts(listed)
            .build());
  }

  /** Returns what this input alone put out. */
  List<SpecificRecord> apply(Input input) {
    Outcome outcome =
        engine.apply(
            load.counting(rows), Owner.of("d"), input, new Moment(now, upSince, clockShift));
    load.add(outcome);
    rows.apply(outcome);
    ready.update("d", outcome.ready());
    wakeAt = outcome.wakeAt();
    outputs.addAll(outcome.outputs());
    return outcome.outputs();
  }

  List<SpecificRecord> send(SpecificRecord body) {
    return apply(Message.toDag(body, now).orElseThrow());
  }

  static AttemptResult result(
      AttemptId attempt,
      AttemptOutcome outcome,
      Instant end,
      String error,
      Map<String, String> outputs) {
    return AttemptResult.newBuilder()
        .setAttempt(attempt)
        .setWorker(WORKER)
        .setOutcome(outcome)
        .setEndedAt(end)
        .setError(error)
        .setOutputs(outputs)
        .build();
  }

  Command command(CommandKind kind) {
    Command command = CommandClient.command(kind, "d");
    command.setRunId("m");
    return command;
  }

  AttemptId triggerAndStart() {
    send(command(CommandKind.TRIGGER));
    return start();
  }

  /** Gives the worker the best task of the default queue, on a credit of its own. */
  AttemptId start() {
    apply(ready.takeTurn("default", WORKER, ++credits, now).slot());
    return last(Grant.class).getAttempt();
  }

  /** The attempts that have been queued so far. */
  List<AttemptId> queued() {
    return all(TaskStateChanged.class).stream()
        .filter(event -> event.getState() == TaskState.QUEUED)
        .map(event -> new AttemptId("d", event.getRunId(), event.getTaskId(), event.getAttempt()))
        .toList();
  }

  AttemptId lastQueued() {
    return queued().get(queued().size() - 1);
  }

  /** The clock jumps, and the partition tells the DAG. */
  void jump(Duration by) {
    now = now.plus(by);
    upSince = now;
    clockShift += by.toMillis();
    apply(new Input.Refresh());
  }

  /** As a new process, which has parsed nothing. */
  void restart() {
    engine = new Engine(settings, MemoryRows.CODEC, queues::contains);
  }

  /** Returns what was there. */
  byte[] store(String key, byte[] bytes) {
    byte[] old = rows.get("d\0" + key);
    rows.put("d\0" + key, bytes);
    return old;
  }

  <T extends SpecificRecord> void edit(String key, Class<T> type, Consumer<T> change) {
    T row = MemoryRows.CODEC.decode(type, rows.get("d\0" + key));
    change.accept(row);
    store(key, MemoryRows.CODEC.encode(row));
  }

  List<String> keys() {
    List<String> keys = new ArrayList<>();
    rows.scan("d\0", "d\1", false, (key, bytes) -> keys.add(key.substring(2)));
    return keys;
  }

  String answer(SpecificRecord request) {
    send(request);
    CommandResult result = last(CommandResult.class);
    return AvroJson.word(result.getVerdict()) + ": " + result.getMessage();
  }

  void succeed(AttemptId attempt) {
    send(result(attempt, AttemptOutcome.SUCCESS, now, null, Map.of()));
  }

  List<Wait> dagWaits() {
    return all(Status.class).stream()
        .filter(status -> status.getDag() != null)
        .reduce((older, newer) -> newer)
        .orElseThrow()
        .getDag()
        .getWaits();
  }

  <T> List<T> mail(Class<T> type) {
    return all(Envelope.class).stream()
        .map(Wrappers::bodyOf)
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  /** Takes one of the steps that are due. Returns false if there is none. */
  boolean wake() {
    boolean isDue = wakeAt != null && !wakeAt.isAfter(now);
    if (isDue) {
      apply(new Input.Wake(now));
    }
    return isDue;
  }

  void pass(Duration time) {
    Instant end = now.plus(time);
    while (wakeAt != null && !wakeAt.isAfter(end)) {
      now = Times.later(now, wakeAt);
      apply(new Input.Wake(now));
    }
    now = end;
  }

  <T> List<T> all(Class<T> type) {
    return outputs.stream().filter(type::isInstance).map(type::cast).toList();
  }

  <T> T last(Class<T> type) {
    return all(type).get(all(type).size() - 1);
  }
}

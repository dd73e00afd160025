package dev.belfry.scheduler.engine;

import dev.belfry.client.CommandClient;
import dev.belfry.client.Wrappers;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Reprocess;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.model.Plugins;
import dev.belfry.model.text.Times;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Delivery;
import dev.belfry.protocol.DeliveryOutcome;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.protocol.Envelope;
import dev.belfry.protocol.Follow;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.Publication;
import dev.belfry.protocol.RunSucceeded;
import dev.belfry.protocol.Ticket;
import dev.belfry.protocol.Watch;
import dev.belfry.protocol.WatchAnswer;
import dev.belfry.protocol.WatchState;
import dev.belfry.protocol.WorkerId;
import dev.belfry.protocol.WorkerRole;
import dev.belfry.scheduler.dispatch.ReadyIndex;
import dev.belfry.scheduler.engine.state.Moment;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.scheduler.simulation.MemoryRows;
import dev.belfry.schemas.Event;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;

/**
 * A random month of one DAG and its pool, with what a scenario file cannot say: edits of the
 * schedule, previews, failing callbacks, restarted workers, jumps of the clock and damaged rows.
 */
final class RandomMishaps {
  private static final List<String> TASKS = List.of("up", "a", "b", "down");
  private static final List<String> SCHEDULES =
      List.of("'@hourly'", "'@hourly'", "'0 */6 * * *'", "'*/20 * * * *'", "{after: [x, y]}");

  private final Dice dice;
  private final MemoryRows rows = new MemoryRows();
  private final List<Outcome> outcomes = new ArrayList<>();
  private final Set<String> queues = new HashSet<>(Set.of("default"));
  private final Deque<Envelope> mail = new ArrayDeque<>();
  private final ReadyIndex ready = new ReadyIndex();
  private final List<Grant> started = new ArrayList<>();
  private final List<Delivery> deliveries = new ArrayList<>();
  private final List<Ticket> watches = new ArrayList<>();
  private final List<String> runIds = new ArrayList<>(List.of("none"));
  private final boolean breaksRows;
  private Engine engine;
  private WorkerId worker = new WorkerId("w", "0");
  private Instant now = RandomNight.START;
  private Instant upSince = Instant.EPOCH;
  private Instant wakeAt;
  private long clockShift;
  private int count;
  private String document;

  RandomMishaps(long seed) {
    dice = new Dice(seed);
    breaksRows = dice.oneIn(3);
    restart();
  }

  List<Outcome> play() {
    publish();
    for (int turn = 0; turn < 120; turn++) {
      act();
      work();
    }
    return outcomes;
  }

  private void act() {
    switch (dice.below(24)) {
      case 0, 1 -> publish();
      case 2, 3, 4, 5, 6, 7 -> obey(command());
      case 8 -> now = upSince = now.plus(Duration.ofMinutes(dice.below(600)));
      case 9 -> jump(Duration.ofMinutes(dice.below(400) - 200));
      case 10 -> replaceWorker();
      case 11, 12 -> reportCallback();
      case 13, 14 -> send("d", fromOtherDag());
      case 15 -> damage();
      case 16 -> pass(Duration.ofHours(dice.below(30)));
      default -> pass(Duration.ofMinutes(dice.below(25)));
    }
  }

  private void publish() {
    document = document == null || !dice.oneIn(4) ? document() : document;
    send(
        "d",
        new Publication(
            dice.oneIn(15) ? null : dice.oneIn(12) ? "{dag_id: d, tasks: {}}" : document,
            dice.oneIn(20) ? "its file is missing" : null,
            dice.oneIn(2) ? "c" + count++ : null,
            dice.oneIn(5) ? dice.pick(List.of("one", "two")) : null,
            !dice.oneIn(3)));
  }

  private String document() {
    String schedule = dice.pick(SCHEDULES);
    String timed =
        dice.maybe(3, ", catchup: true")
            + dice.maybe(4, ", start_date: " + around())
            + dice.maybe(4, ", end_date: " + now.plus(Duration.ofDays(1)))
            + dice.maybe(5, ", max_lateness: 50m");
    return ("{dag_id: d, schedule: %s, max_active_runs: %d, params: {n: 1%s}%s,"
            + " on_failure_callback: {shell: page, retries: 1}, on_sla_miss_callback: {shell: page},"
            + " on_skipped_intervals_callback: {shell: page}, tasks: {%s}}")
        .formatted(
            schedule,
            1 + dice.below(3),
            dice.maybe(2, ", s: text"),
            (schedule.contains("after") ? "" : timed)
                + dice.maybe(2, ", sla: 20m")
                + dice.maybe(2, ", deadline: 40m")
                + dice.maybe(3, ", long_running: {min_runs: 2}")
                + dice.maybe(8, ", depends_on_previous_run: true"),
            "up: {shell: work%s}, a: {shell: 'use {{ outputs.up.id }}', upstream: up%s}"
                    .formatted(options(), options())
                + dice.maybe(2, ", b: {noop: true, upstream: a}")
                + dice.maybe(2, ", down: {shell: work, upstream: a, teardown_of: up}"));
  }

  private String options() {
    return dice.maybe(4, ", pool: db")
        + dice.maybe(4, ", retries: 1, on_retry_callback: {shell: page}")
        + dice.maybe(8, ", queue: other")
        + dice.maybe(5, ", priority: " + (dice.below(5) - 2))
        + dice.maybe(6, ", depends_on_past: true")
        + dice.maybe(5, ", sla: 5m, deadline: 30m")
        + dice.maybe(6, ", wait_for: {dag: x, timeout: 2h, if_failed: fail}");
  }

  private Command command() {
    CommandKind kind = dice.pick(List.of(CommandKind.values()));
    Command command = CommandClient.command(kind, "d");
    command.setCommandId("c" + (dice.oneIn(20) ? dice.below(count + 1) : count++));
    command.setRunId(
        runIds.get(Math.max(0, runIds.size() - 1 - dice.below(dice.oneIn(4) ? 40 : 3))));
    command.setTasks(dice.oneIn(2) ? List.of() : List.of(dice.pick(TASKS)));
    command.setLatest(dice.oneIn(5));
    command.setSlots(dice.below(4) - 1);
    command.setSource(dice.oneIn(3) ? "one" : null);
    if (kind == CommandKind.TRIGGER) {
      command.setRunId(dice.oneIn(2) ? null : "m" + dice.below(9));
      command.setLogicalDate(dice.oneIn(2) ? null : around().toString());
      command.setTextParams(dice.oneIn(2) ? Map.of() : Map.of("n", dice.pick(List.of("2", "x"))));
    } else if (kind == CommandKind.BACKFILL || dice.oneIn(8)) {
      command.setRunId(null);
      command.setFrom(around().minus(Duration.ofHours(4)).toString());
      command.setTo(around().toString());
      command.setReprocess(dice.pick(List.of(Reprocess.NONE, Reprocess.FAILED, Reprocess.ALL)));
    }
    return command;
  }

  private void obey(Command command) {
    String owner = command.getKind() == CommandKind.SET_POOL ? "pool/db" : "d";
    if (dice.oneIn(3)) {
      send(owner, Command.newBuilder(command).setDryRun(true).build()).stream()
          .filter(CommandResult.class::isInstance)
          .forEach(preview -> command.setPlan(((CommandResult) preview).getPlan()));
      pass(Duration.ofMinutes(dice.below(40)));
    }
    send(owner, command);
  }

  private SpecificRecord fromOtherDag() {
    return switch (dice.below(watches.isEmpty() ? 3 : 6)) {
      case 0 -> new Follow("y", dice.oneIn(4));
      case 1 -> new RunSucceeded(dice.pick(List.of("x", "y")), around(), now, now, List.of("x"));
      case 2 ->
          new Watch(
              new Ticket("x", "r", "t", (long) count++),
              around(),
              dice.oneIn(2) ? 0L : Duration.ofHours(5).toMillis(),
              dice.oneIn(2) ? null : dice.pick(TASKS),
              dice.oneIn(2),
              false);
      default ->
          new WatchAnswer(
              watches.get(Math.max(0, watches.size() - 1 - dice.below(3))),
              dice.pick(List.of(WatchState.values())),
              "x is late",
              null,
              null);
    };
  }

  private void reportCallback() {
    for (int left = 3; left > 0 && !deliveries.isEmpty(); left--) {
      Delivery delivery =
          dice.oneIn(4) ? dice.pick(deliveries) : deliveries.remove(deliveries.size() - 1);
      DeliveryOutcome outcome = dice.pick(List.of(DeliveryOutcome.values()));
      send("d", new DeliveryReport("d", delivery, outcome, "no answer", 1000L, dice.oneIn(3)));
    }
  }

  private void replaceWorker() {
    boolean restarted = dice.oneIn(2);
    if (dice.oneIn(3)) {
      apply("d", new Input.WorkerLeft(worker, count - dice.below(20)));
    }
    worker = new WorkerId(restarted ? worker.getName() : "w" + count, "" + count++);
    queues.add("other");
    apply("d", new Input.WorkerJoined(worker));
  }

  private void jump(Duration by) {
    now = upSince = now.plus(by);
    clockShift += by.toMillis();
    apply("d", new Input.Refresh());
  }

  /** A row cannot be read for a while, or for good. */
  private void damage() {
    List<String> keys = new ArrayList<>();
    rows.scan("", "\uffff", false, (key, bytes) -> keys.add(key));
    keys.removeIf(dice.oneIn(2) ? key -> !key.matches("(?s).*\0(version/.*|)") : key -> false);
    if (breaksRows && !keys.isEmpty()) {
      String key = dice.pick(keys);
      byte[] whole = rows.get(key);
      store(key, new byte[] {(byte) 0xff});
      restart();
      pass(Duration.ofMinutes(dice.below(90)));
      if (dice.oneIn(2) && rows.get(key) != null && rows.get(key).length == 1) {
        store(key, whole);
      }
    }
  }

  private void store(String key, byte[] bytes) {
    rows.put(key, bytes);
  }

  private void restart() {
    var settings =
        new EngineSettings(
            Duration.ofMinutes(30), Duration.ofDays(1), "http://console", true, true, Plugins.NONE);
    engine = new Engine(settings, MemoryRows.CODEC, queues::contains);
  }

  private void pass(Duration time) {
    Instant end = now.plus(time);
    for (int left = 400; left > 0 && wakeAt != null && !wakeAt.isAfter(end); left--) {
      now = Times.later(now, wakeAt);
      apply("d", new Input.Wake(now));
      work();
    }
    now = end;
  }

  private void work() {
    while (!mail.isEmpty()) {
      Envelope envelope = mail.remove();
      send(envelope.getTo(), Wrappers.bodyOf(envelope));
    }
    while (!ready.queues().isEmpty() && !dice.oneIn(8)) {
      apply(
          "d", ready.takeTurn(dice.pick(List.copyOf(ready.queues())), worker, count++, now).slot());
    }
    for (Grant grant : List.copyOf(started)) {
      if (dice.oneIn(2)) {
        started.remove(grant);
        send("d", resultOf(grant));
      } else if (dice.oneIn(3)) {
        send(
            "d",
            Heartbeat.newBuilder()
                .setWorker(grant.getWorker())
                .setRole(WorkerRole.TASKS)
                .setAttempts(List.of(grant.getAttempt()))
                .build());
      }
    }
  }

  private AttemptResult resultOf(Grant grant) {
    return AttemptResult.newBuilder()
        .setAttempt(grant.getAttempt())
        .setWorker(grant.getWorker())
        .setOutcome(
            dice.oneIn(4) ? dice.pick(List.of(AttemptOutcome.values())) : AttemptOutcome.SUCCESS)
        .setEndedAt(now.minusSeconds(dice.below(60)))
        .setOutputs(Map.of("id", "v" + count++))
        .setPermanent(dice.oneIn(4))
        .build();
  }

  private Instant around() {
    return now.truncatedTo(ChronoUnit.HOURS)
        .minus(Duration.ofHours(dice.below(dice.oneIn(4) ? 60 : 6) - 1));
  }

  private List<SpecificRecord> send(String owner, SpecificRecord body) {
    return apply(owner, Message.of(Owner.of(owner), body, now).orElseThrow());
  }

  private List<SpecificRecord> apply(String owner, Input input) {
    Outcome outcome =
        engine.apply(rows, Owner.of(owner), input, new Moment(now, upSince, clockShift));
    rows.apply(outcome);
    outcomes.add(outcome);
    ready.update(owner, outcome.ready());
    wakeAt = owner.equals("d") ? outcome.wakeAt() : wakeAt;
    outcome.outputs().forEach(this::see);
    return outcome.outputs();
  }

  private void see(SpecificRecord output) {
    if (output instanceof Envelope envelope && envelope.getWatch() != null) {
      watches.add(envelope.getWatch().getTicket());
    } else if (output instanceof Envelope envelope && envelope.getTo().matches("d|pool/db")) {
      mail.add(envelope);

    } else if (output instanceof Grant grant && grant.getKind() == GrantKind.START) {
      started.add(grant);
    } else if (output instanceof Delivery delivery) {
      deliveries.add(delivery);
    } else if (output instanceof DagRunStateChanged run && run.getPreviousState() == null) {
      runIds.add(run.getRunId());
    }
    Event.from(output)
        .ifPresent(
            event ->
                event
                    .callbacks()
                    .forEach(
                        callback ->
                            deliveries.add(
                                new Delivery(event.id(), event.toJson(), callback, 1, List.of()))));
  }
}

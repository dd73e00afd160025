package dev.belfry.scheduler.engine;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.model.Plugins;
import dev.belfry.model.text.Times;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Claim;
import dev.belfry.protocol.Offer;
import dev.belfry.protocol.Publication;
import dev.belfry.protocol.WorkerId;
import dev.belfry.scheduler.simulation.MemoryRows;
import dev.belfry.schemas.CommandClient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;

/** One DAG named d, with inputs that a test makes by hand, as real workers would. */
final class Driven {
  static final WorkerId WORKER = new WorkerId("w", "first");

  final Set<String> queues = new HashSet<>(Set.of("default"));
  final List<SpecificRecord> outputs = new ArrayList<>();
  Instant now = Instant.parse("2026-03-02T00:00:00Z");
  Instant upSince = Instant.EPOCH;

  final MemoryRows rows = new MemoryRows();
  private final Engine engine;
  private Instant wakeAt;

  Driven(String rest) {
    this(rest, false);
  }

  Driven(String rest, boolean endsNoops) {
    engine =
        new Engine(
            new EngineSettings(
                Duration.ofMinutes(5), Duration.ofDays(30), null, true, endsNoops, Plugins.NONE),
            MemoryRows.CODEC,
            queues::contains);
    send(new Publication("{dag_id: d, " + rest + "}", null, null));
  }

  /** Returns what this input alone put out. */
  List<SpecificRecord> apply(Input input) {
    Outcome outcome = engine.apply(rows, "d", input, new Moment(now, upSince));
    rows.apply(outcome);
    wakeAt = outcome.wakeAt();
    outputs.addAll(outcome.outputs());
    return outcome.outputs();
  }

  List<SpecificRecord> send(SpecificRecord body) {
    return apply(new Input.Message(body, now));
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

  AttemptId triggerAndClaim() {
    send(command(CommandKind.TRIGGER));
    AttemptId attempt = last(Offer.class).getAttempt();
    send(new Claim(attempt, WORKER));
    return attempt;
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

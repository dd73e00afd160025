package dev.belfry.scheduler.simulation;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.commands.CommandResult;
import dev.belfry.model.Plugins;
import dev.belfry.model.text.Durations;
import dev.belfry.model.text.Times;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Claim;
import dev.belfry.protocol.Envelope;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.Offer;
import dev.belfry.protocol.WorkerId;
import dev.belfry.scheduler.engine.Engine;
import dev.belfry.scheduler.engine.Input;
import dev.belfry.scheduler.engine.Moment;
import dev.belfry.scheduler.engine.Outcome;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Wrappers;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Drives the engine through a scenario. Workers are unlimited and start a task at once. They go on
 * during an outage, while reports and steps wait in order.
 */
public final class Simulator {
  private static final WorkerId WORKER = new WorkerId("simulator", "1");

  /** What comes first at one instant. Wakes come after both. */
  private enum Phase {
    REPORT,
    STEP
  }

  private record Pending(Scenario.Step step, Phase phase, long number) {}

  private record Alarm(Instant at, int rank, String owner) {}

  private final Scenario scenario;
  private final Supplier<Engine> engine;
  private final Consumer<Outcome> observer;
  private final MemoryRows rows;
  private final NavigableSet<Pending> pending =
      new TreeSet<>(
          comparing((Pending item) -> item.step().at())
              .thenComparing(Pending::phase)
              .thenComparing(Pending::number));
  private final NavigableSet<Alarm> alarms =
      new TreeSet<>(comparing(Alarm::at).thenComparing(Alarm::rank));
  private final Map<String, Alarm> lastAlarms = new HashMap<>();
  private final Map<AttemptId, Pending> results = new HashMap<>();
  private long numbered;
  private Instant now;
  private Instant upSince;

  /**
   * @param engine asked for before each step
   */
  public Simulator(
      Scenario scenario, Supplier<Engine> engine, MemoryRows rows, Consumer<Outcome> observer) {
    this.scenario = scenario;
    this.engine = engine;
    this.rows = rows;
    this.observer = observer;
    this.now = scenario.from();
    this.upSince = Instant.EPOCH;
    scenario.steps().forEach(step -> pending.add(new Pending(step, Phase.STEP, numbered++)));
  }

  /** Passes on each event, and the answer to each command. */
  public static void run(
      Scenario scenario, Plugins plugins, Consumer<Event> events, Consumer<CommandResult> answers) {
    Engine engine = MemoryRows.newEngine(plugins);
    new Simulator(
            scenario,
            () -> engine,
            new MemoryRows(),
            outcome -> {
              if (outcome.failure() != null && !(outcome.failure() instanceof BelfryException)) {
                throw outcome.failure();
              }
              for (SpecificRecord output : outcome.outputs()) {
                if (output instanceof CommandResult answer) {
                  answers.accept(answer);
                }
                Event.from(output).ifPresent(events);
              }
            })
        .run();
  }

  public void run() {
    while (!pending.isEmpty() || !alarms.isEmpty()) {
      Instant nextInput =
          pending.isEmpty() ? Instant.MAX : Times.later(now, pending.first().step().at());
      Instant nextAlarm = alarms.isEmpty() ? Instant.MAX : Times.later(now, alarms.first().at());
      now = Times.earlier(nextInput, nextAlarm);
      if (now.isAfter(scenario.until())) {
        return;
      }
      Scenario.Step step =
          nextAlarm.isBefore(nextInput) ? null : requireNonNull(pending.pollFirst()).step();
      if (step instanceof Scenario.Send send) {
        if (send.body() instanceof AttemptResult result) {
          results.remove(result.getAttempt());
        }
        apply(send.owner(), new Input.Message(send.body(), send.at()));
      } else if (step instanceof Scenario.Outage outage) {
        upSince = Times.later(upSince, endOf(outage));
        now = Times.later(now, upSince);
      } else {
        apply(alarms.first().owner(), new Input.Wake(now));
      }
    }
  }

  /** Outages that overlap are one. */
  private Instant endOf(Scenario.Outage outage) {
    Instant end = outage.end();
    for (Scenario.Step step : scenario.steps()) {
      if (step instanceof Scenario.Outage other && other.at().isBefore(end)) {
        end = Times.later(end, other.end());
      }
    }
    return end;
  }

  private void apply(String owner, Input input) {
    Outcome outcome = engine.get().apply(rows, owner, input, new Moment(now, upSince));
    rows.apply(outcome);
    Alarm last = lastAlarms.getOrDefault(owner, new Alarm(Instant.MAX, lastAlarms.size(), owner));
    var next = new Alarm(requireNonNullElse(outcome.wakeAt(), Instant.MAX), last.rank(), owner);
    lastAlarms.put(owner, next);
    alarms.remove(last);
    if (outcome.wakeAt() != null) {
      alarms.add(next);
    }
    observer.accept(outcome);
    for (SpecificRecord output : outcome.outputs()) {
      if (output instanceof Envelope envelope) {
        report(now, envelope.getTo(), requireNonNull(Wrappers.bodyOf(envelope)));
      } else if (output instanceof Offer offer) {
        report(now, owner, new Claim(offer.getAttempt(), WORKER));
      } else if (output instanceof Grant grant) {
        obey(grant);
      }
    }
  }

  private void obey(Grant grant) {
    AttemptId attempt = grant.getAttempt();
    if (grant.getKind() == GrantKind.START) {
      Scenario.Rule rule =
          scenario.rules().stream()
              .filter(candidate -> candidate.matches(grant))
              .findFirst()
              .orElse(Scenario.Rule.USUAL);
      Long timeout = grant.getTimeoutMs();
      if (timeout != null && rule.takes().toMillis() > timeout) {
        finish(
            attempt,
            now.plusMillis(timeout),
            AttemptOutcome.TIMED_OUT,
            "stopped after its execution_timeout of "
                + Durations.format(Duration.ofMillis(timeout)));
      } else {
        finish(
            attempt,
            now.plus(rule.takes()),
            rule.outcome(),
            rule.outcome() == AttemptOutcome.FAILED ? "the scenario fails it" : null);
      }
    } else if (grant.getKind() == GrantKind.STOP) {
      Pending result = results.get(attempt);
      if (result != null && result.step().at().isAfter(now)) {
        pending.remove(result);
        finish(attempt, now, AttemptOutcome.FAILED, "stopped");
      }
    }
  }

  private void finish(
      AttemptId attempt, Instant end, AttemptOutcome outcome, @Nullable String error) {
    results.put(
        attempt,
        report(
            end,
            attempt.getDagId(),
            new AttemptResult(
                attempt, WORKER, outcome, end, error, Map.of(), Map.of(), null, false, null, 0L,
                List.of())));
  }

  private Pending report(Instant at, String owner, SpecificRecord body) {
    var item = new Pending(new Scenario.Send(at, owner, body), Phase.REPORT, numbered++);
    pending.add(item);
    return item;
  }
}

package dev.belfry.scheduler.simulation;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.Wrappers;
import dev.belfry.commands.CommandResult;
import dev.belfry.model.Plugins;
import dev.belfry.model.text.Times;
import dev.belfry.protocol.Envelope;
import dev.belfry.protocol.Grant;
import dev.belfry.scheduler.dispatch.ReadyIndex;
import dev.belfry.scheduler.engine.Engine;
import dev.belfry.scheduler.engine.Input;
import dev.belfry.scheduler.engine.Message;
import dev.belfry.scheduler.engine.Outcome;
import dev.belfry.scheduler.engine.state.Moment;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Event;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;

/** Drives the engine through a scenario. During an outage, reports and steps wait in order. */
public final class Simulator {
  /** One step of the engine. */
  public record Turn(Instant at, String owner, Input input, Outcome outcome) {}

  /** What comes first at one instant. Wakes come after both. */
  private enum Phase {
    REPORT,
    STEP
  }

  private record Pending(Scenario.Step step, Phase phase, long number) {}

  private record Alarm(Instant at, int rank, String owner) {}

  private final Scenario scenario;
  private final Supplier<Engine> engine;
  private final Consumer<Turn> observer;
  private final MemoryRows rows;
  private final NavigableSet<Pending> pending =
      new TreeSet<>(
          comparing((Pending item) -> item.step().at())
              .thenComparing(Pending::phase)
              .thenComparing(Pending::number));
  private final NavigableSet<Alarm> alarms =
      new TreeSet<>(comparing(Alarm::at).thenComparing(Alarm::rank));
  private final Map<String, Alarm> lastAlarms = new HashMap<>();
  private final ReadyIndex ready = new ReadyIndex();
  private final Workers workers;
  private long numbered;
  private Instant now;
  private Instant upSince;

  /**
   * @param engine asked for before each step
   */
  public Simulator(
      Scenario scenario, Supplier<Engine> engine, MemoryRows rows, Consumer<Turn> observer) {
    this.scenario = scenario;
    this.engine = engine;
    this.rows = rows;
    this.observer = observer;
    this.now = scenario.from();
    this.upSince = Instant.EPOCH;
    this.workers = new Workers(scenario, this::report);
    scenario.steps().forEach(this::add);
  }

  public void add(Scenario.Step step) {
    pending.add(new Pending(step, Phase.STEP, numbered++));
  }

  /**
   * Passes on each event, and the answer to each command. Returns the rules that no attempt
   * followed.
   */
  public static List<Scenario.Rule> run(
      Scenario scenario, Plugins plugins, Consumer<Event> events, Consumer<CommandResult> answers) {
    Engine engine = MemoryRows.newEngine(plugins, scenario.workerTimeout());
    var simulator =
        new Simulator(
            scenario,
            () -> engine,
            new MemoryRows(),
            turn -> {
              Outcome outcome = turn.outcome();
              if (outcome.failure() != null && !(outcome.failure() instanceof BelfryException)) {
                throw outcome.failure();
              }
              for (SpecificRecord output : outcome.outputs()) {
                if (output instanceof CommandResult answer) {
                  answers.accept(answer);
                }
                Event.from(output).ifPresent(events);
              }
            });
    simulator.runUntil(scenario.until());
    return simulator.workers.unusedRules();
  }

  public void runUntil(Instant until) {
    while (!pending.isEmpty() || !alarms.isEmpty() || !ready.queues().isEmpty()) {
      Instant nextInput =
          pending.isEmpty() ? Instant.MAX : Times.later(now, pending.first().step().at());
      Instant nextAlarm = alarms.isEmpty() ? Instant.MAX : Times.later(now, alarms.first().at());
      Instant nextOther = Times.earlier(nextInput, nextAlarm);
      Optional<String> queue = ready.queues().stream().min(comparing(this::nextFreeSlot));
      Instant nextGrant = queue.map(this::nextFreeSlot).orElse(Instant.MAX);
      Instant next = Times.earlier(nextOther, nextGrant);
      if (next.isAfter(until)) {
        return;
      }
      now = next;
      if (nextGrant.isBefore(nextOther) || (nextGrant.equals(now) && grantsFirst())) {
        ReadyIndex.Turn turn = ready.takeTurn(queue.orElseThrow(), Workers.WORKER, 0, now);
        apply(turn.owner(), turn.slot());
        continue;
      }
      Scenario.Step step =
          nextAlarm.isBefore(nextInput) ? null : requireNonNull(pending.pollFirst()).step();
      if (step instanceof Scenario.Send send) {
        workers.delivered(send.body(), now);
        apply(
            send.owner(), Message.of(Owner.of(send.owner()), send.body(), send.at()).orElseThrow());
      } else if (step instanceof Scenario.Outage outage) {
        upSince = Times.later(upSince, endOf(outage));
        now = Times.later(now, upSince);
      } else {
        apply(alarms.first().owner(), new Input.Wake(now));
      }
    }
  }

  /**
   * Where slots are scarce, one is given out last at its instant, to the best task that is ready by
   * then. Otherwise a task starts right after the reports.
   */
  private boolean grantsFirst() {
    return !workers.areLimited()
        && (pending.isEmpty()
            || pending.first().phase() != Phase.REPORT
            || pending.first().step().at().isAfter(now));
  }

  private Instant nextFreeSlot(String queue) {
    return workers.nextFreeSlot(queue, now);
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
    Outcome outcome = engine.get().apply(rows, Owner.of(owner), input, new Moment(now, upSince, 0));
    rows.apply(outcome);
    ready.update(owner, outcome.ready());
    Alarm last = lastAlarms.getOrDefault(owner, new Alarm(Instant.MAX, lastAlarms.size(), owner));
    var next = new Alarm(requireNonNullElse(outcome.wakeAt(), Instant.MAX), last.rank(), owner);
    lastAlarms.put(owner, next);
    alarms.remove(last);
    if (outcome.wakeAt() != null) {
      alarms.add(next);
    }
    observer.accept(new Turn(now, owner, input, outcome));
    for (SpecificRecord output : outcome.outputs()) {
      if (output instanceof Envelope envelope) {
        report(now, envelope.getTo(), requireNonNull(Wrappers.bodyOf(envelope)));

      } else if (output instanceof Grant grant) {
        workers.obey(grant, input, now);
      }
    }
  }

  private Runnable report(Instant at, String owner, SpecificRecord body) {
    var item = new Pending(new Scenario.Send(at, owner, body), Phase.REPORT, numbered++);
    pending.add(item);
    return () -> pending.remove(item);
  }
}

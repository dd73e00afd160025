package dev.belfry.scheduler;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandResult;
import dev.belfry.model.Plugins;
import dev.belfry.model.text.EventWords;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.Engine;
import dev.belfry.scheduler.engine.EngineSettings;
import dev.belfry.scheduler.engine.Invariants;
import dev.belfry.scheduler.engine.Outcome;
import dev.belfry.scheduler.simulation.Expectation;
import dev.belfry.scheduler.simulation.MemoryRows;
import dev.belfry.scheduler.simulation.Scenario;
import dev.belfry.scheduler.simulation.ScenarioReader;
import dev.belfry.scheduler.simulation.Simulator;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Event;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;

/**
 * Runs scenarios that tests write as text. {@code ~T} is short for an action that goes to a worker.
 */
public final class Simulated {

  private static final int MAX_STEPS = 50_000;

  public final List<Outcome> outcomes = new ArrayList<>();
  public final MemoryRows rows = new MemoryRows();

  private final Simulator simulator;

  /** Every simulation is held to the invariants, after each of its steps. */
  private Simulated(Scenario scenario, boolean restartAtEachStep) {
    var settings =
        new EngineSettings(
            scenario.workerTimeout(),
            EngineSettings.DEFAULT_RUN_RETENTION,
            "http://console",
            true,
            true,
            Plugins.NONE);
    Supplier<Engine> fresh = () -> new Engine(settings, MemoryRows.CODEC, queue -> true);
    Engine engine = fresh.get();
    var invariants = new Invariants(settings, rows);
    simulator =
        new Simulator(
            scenario,
            restartAtEachStep ? fresh : () -> engine,
            rows,
            turn -> {
              RuntimeException failure = turn.outcome().failure();
              if (failure != null && !(failure instanceof BelfryException)) {
                throw failure;
              }
              outcomes.add(turn.outcome());
              Optional<String> broken =
                  outcomes.size() == MAX_STEPS
                      ? Optional.of("it never stops taking steps")
                      : invariants.brokenBy(turn);
              if (broken.isPresent()) {
                throw new AssertionError(
                    broken.get() + ", at " + turn.at() + ", after\n" + timeline());
              }
            });
    simulator.runUntil(scenario.until());
  }

  /** Goes on beyond the scenario's end, with more commands. */
  public void goOn(Instant at, List<Command> commands, Instant until) {
    commands.forEach(command -> simulator.add(new Scenario.Send(at, command.getDagId(), command)));
    simulator.runUntil(until);
  }

  /** The same, with any one message. */
  public void goOn(Instant at, String owner, SpecificRecord message) {
    simulator.add(new Scenario.Send(at, owner, message));
    simulator.runUntil(at);
  }

  public static Simulated run(String text) {
    try {
      return new Simulated(read(text), false);
    } catch (AssertionError e) {
      throw new AssertionError(e.getMessage() + "\nin\n" + text, e);
    }
  }

  public static Simulated runRestarting(String text) {
    return new Simulated(read(text), true);
  }

  /** Runs a scenario, and checks its own expectations. */
  public static Simulated holds(String text) {
    Scenario scenario = read(text);
    assertThat(scenario.expectations()).isNotEmpty();
    var simulated = new Simulated(scenario, false);
    for (Expectation expectation : scenario.expectations()) {
      Expectation.Check check = expectation.new Check();
      simulated.events().forEach(event -> check.accept(event.toMap()));
      assertThat(check.failure()).as(() -> simulated.timeline()).isEmpty();
    }
    return simulated;
  }

  public static ScenarioReader.Result parse(String text) {
    try {
      Path file =
          Files.writeString(
              Files.createTempFile("scenario", ".yaml"), text.replace("~T", "shell: work"));
      try {
        return ScenarioReader.read(file, Plugins.NONE);
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Scenario read(String text) {
    ScenarioReader.Result result = parse(text);
    assertThat(result.scenario()).as("%s in\n%s", result.messages(), text).isNotNull();
    return result.scenario();
  }

  public List<Event> events() {
    return all(SpecificRecord.class).stream()
        .flatMap(output -> Event.from(output).stream())
        .toList();
  }

  public <T> List<T> all(Class<T> type) {
    return outcomes.stream()
        .flatMap(outcome -> outcome.outputs().stream())
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  public List<String> answers() {
    return all(CommandResult.class).stream()
        .map(answer -> AvroJson.word(answer.getVerdict()) + ": " + answer.getMessage())
        .toList();
  }

  /** What {@code why} would say at the end. */
  public List<String> waits() {
    Map<String, Status> last = new TreeMap<>();
    all(Status.class).forEach(status -> last.put(status.getOwner() + status.getSubject(), status));
    return last.values().stream()
        .flatMap(
            status ->
                (status.getRun() != null
                        ? status.getRun().getWaits()
                        : status.getDag() != null ? status.getDag().getWaits() : List.<Wait>of())
                    .stream())
        .map(
            wait ->
                Objects.toString(wait.getTaskId(), "-")
                    + ": "
                    + wait.getReason()
                    + (wait.getRemedy() == null ? "" : " => " + wait.getRemedy()))
        .toList();
  }

  public List<String> keys() {
    List<String> keys = new ArrayList<>();
    rows.scan("", "\uffff", false, (key, bytes) -> keys.add(key.replace('\0', ' ')));
    return keys;
  }

  public String timeline() {
    return events().stream()
        .map(event -> new EventWords(event.toMap()))
        .map(
            words ->
                String.join(
                    " ",
                    words.text("occurred_at"),
                    words.text("dag_id"),
                    words.text("run_id"),
                    words.headline(),
                    words.detail()))
        .collect(joining("\n"));
  }
}

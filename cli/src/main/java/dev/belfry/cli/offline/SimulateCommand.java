package dev.belfry.cli.offline;

import dev.belfry.cli.common.EventLines;
import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.commands.Verdict;
import dev.belfry.model.Plugins;
import dev.belfry.scheduler.simulation.Expectation;
import dev.belfry.scheduler.simulation.Scenario;
import dev.belfry.scheduler.simulation.ScenarioReader;
import dev.belfry.scheduler.simulation.Simulator;
import dev.belfry.text.Spelling;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "simulate",
    description =
        "Run a scenario through the real engine on a virtual clock, and print its events.")
public final class SimulateCommand implements Subcommand {
  @Parameters(paramLabel = "SCENARIO")
  Path file = Path.of("");

  @Option(names = "--all", description = "Also show each task's progress in the timeline.")
  boolean all;

  @Option(
      names = "--strict",
      description =
          "Also fail on a warning, a step that is refused, and a rule that no attempt follows.")
  boolean strict;

  @Mixin Format format = new Format();

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    Plugins plugins = settings.plugins();
    ScenarioReader.Result read = ScenarioReader.read(file, plugins);
    read.messages().forEach(terminal::note);
    Scenario scenario = read.scenario();
    if (scenario == null || (strict && !read.messages().isEmpty())) {
      return false;
    }
    List<Expectation.Check> checks =
        scenario.expectations().stream().map(expectation -> expectation.new Check()).toList();
    EventLines lines = EventLines.dated();
    var refused = new AtomicBoolean();
    List<Scenario.Rule> unused =
        Simulator.run(
            scenario,
            plugins,
            event -> {
              Map<String, @Nullable Object> fields =
                  format.json || !checks.isEmpty() ? event.toMap() : Map.of();
              checks.forEach(check -> check.accept(fields));
              if (format.json) {
                terminal.json(fields);
              } else if (all || EventLines.isNews(event) || !event.callbacks().isEmpty()) {
                terminal.line(
                    lines.of(event)
                        + event.callbacks().stream()
                            .findFirst()
                            .map(callback -> "  -> " + callback.getName())
                            .orElse(""));
              }
            },
            answer -> {
              if (answer.getVerdict() == Verdict.REFUSED) {
                refused.set(true);
                terminal.note(
                    lines.of(
                        answer.getOccurredAt(),
                        answer.getDagId(),
                        "a step is refused: " + answer.getMessage()));
              }
            });
    unused.forEach(
        rule ->
            terminal.note(
                file
                    + ": warning: no attempt follows rule "
                    + (scenario.rules().indexOf(rule) + 1)
                    + " of tasks"));
    List<String> failures = checks.stream().flatMap(check -> check.failure().stream()).toList();
    failures.forEach(failure -> terminal.note(file + ":" + failure));
    if (!checks.isEmpty()) {
      terminal.note(
          (checks.size() - failures.size())
              + " of "
              + Spelling.count(checks.size(), "expectation")
              + " held");
    }
    return failures.isEmpty() && !(strict && (refused.get() || !unused.isEmpty()));
  }
}

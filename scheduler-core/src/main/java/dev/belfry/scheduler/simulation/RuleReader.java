package dev.belfry.scheduler.simulation;

import dev.belfry.model.text.Field;
import dev.belfry.model.text.Scalars;
import dev.belfry.protocol.AttemptOutcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads a scenario's {@code tasks}, which say how attempts go. */
final class RuleReader {
  private static final List<String> KEYS =
      List.of(
          "dag_id",
          "task_id",
          "run_id",
          "logical_date",
          "attempt",
          "takes",
          "outcome",
          "outputs",
          "stops_in",
          "silent_after");

  private RuleReader() {}

  static List<Scenario.Rule> readAll(Field list, Unused unused) {
    List<Scenario.Rule> rules = new ArrayList<>();
    for (Field written : list.items()) {
      int errorsBefore = written.problems().errorCount();
      Scenario.Rule rule = read(written.withKeys(KEYS));
      if (written.problems().errorCount() > errorsBefore) {
        continue;
      }
      if (rules.stream().anyMatch(earlier -> earlier.covers(rule))) {
        unused.report(
            written,
            "this rule never applies, because an earlier one matches all that it does",
            "only the first that matches counts, so put the narrower rule first");
      }
      rules.add(rule);
    }
    return rules;
  }

  private static Scenario.Rule read(Field rule) {
    AttemptOutcome outcome =
        rule.get("outcome")
            .choice(
                List.of(
                    AttemptOutcome.SUCCESS,
                    AttemptOutcome.FAILED,
                    AttemptOutcome.SKIPPED,
                    AttemptOutcome.LOST))
            .orElse(AttemptOutcome.SUCCESS);
    boolean lost = outcome == AttemptOutcome.LOST;
    Stream.of("takes", "outputs", "stops_in", "silent_after")
        .map(rule::get)
        .filter(key -> lost && key.isSet())
        .forEach(
            key ->
                key.warn(
                    "it has no effect, because the worker dies as the attempt starts",
                    "to lose it later, use silent_after in place of the outcome"));
    Map<String, String> outputs = new TreeMap<>();
    rule.get("outputs")
        .entries()
        .forEach(
            output ->
                output
                    .attempt(() -> Scalars.id(output.name()))
                    .ifPresent(key -> outputs.put(key, output.text().orElse(""))));
    return new Scenario.Rule(
        rule.get("dag_id").text().orElse(null),
        rule.get("task_id").text().orElse(null),
        rule.get("run_id").text().orElse(null),
        ScenarioReader.time(rule.get("logical_date")).orElse(null),
        rule.get("attempt").number(1, 1_000_000).orElse(null),
        rule.get("takes").duration().orElse(Scenario.Rule.DEFAULT.takes()),
        outcome,
        outputs,
        rule.get("stops_in").duration().orElse(Duration.ZERO),
        lost ? Duration.ZERO : rule.get("silent_after").duration().orElse(null));
  }
}

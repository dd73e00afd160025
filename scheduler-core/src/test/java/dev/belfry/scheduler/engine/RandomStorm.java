package dev.belfry.scheduler.engine;

import dev.belfry.model.TriggerRule;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * A random scenario: two DAGs with setups inside setups, whose workers die and stop slowly while
 * operators give a command every few minutes.
 */
final class RandomStorm {
  private static final Instant START = RandomNight.START;
  private static final List<String> DAGS = List.of("a", "b");
  private static final List<String> TASKS =
      List.of("up", "in", "t0", "t1", "t2", "out", "down", "also", "last");

  private final Dice dice;
  private boolean isFirst = true;

  RandomStorm(long seed) {
    dice = new Dice(seed);
  }

  String text() {
    List<String> rules = new ArrayList<>();
    for (String task : TASKS) {
      for (int attempt = 1; attempt <= 3; attempt++) {
        if (dice.oneIn(3)) {
          rules.add("{task_id: %s, attempt: %d, %s}".formatted(task, attempt, dice.attempt(15)));
        }
      }
    }
    rules.add("{takes: %dm, stops_in: %dm}".formatted(1 + dice.below(6), dice.below(3)));
    List<String> steps = new ArrayList<>();
    steps.add("{at: %s, pool: {name: db, slots: %d}}".formatted(START, 1 + dice.below(2)));
    for (String dag : DAGS) {
      steps.add("{at: %s, trigger: {dag_id: %s, run_id: r0}}".formatted(START, dag));
    }
    for (int count = 5 + dice.below(30); count > 0; count--) {
      steps.add(
          "{at: %s, %s}"
              .formatted(
                  START.plusSeconds(60L * dice.below(70)), operation(dice.oneIn(5) ? "b" : "a")));
    }
    return "{from: %s, until: %s%s, dags: [%s, %s], tasks: %s, steps: %s}"
        .formatted(
            START,
            START.plus(Duration.ofDays(1)),
            dice.maybe(2, ", workers: " + (1 + dice.below(3))),
            document("a"),
            document("b"),
            rules,
            steps);
  }

  private String operation(String dag) {
    String run = "dag_id: %s, run_id: r%d".formatted(dag, dice.oneIn(5) ? 1 : 0);
    return switch (dice.below(20)) {
      case 0 -> "scheduler_down: " + (1 + dice.below(12)) + "m";
      case 1 -> "trigger: {" + run + "}";
      case 2, 3 -> "cancel: {" + run + "}";
      case 4, 5, 6 -> "clear: {" + run + "}";
      case 7 -> "clear: {" + (dice.oneIn(2) ? run : "dag_id: " + dag) + ", latest: true}";
      case 8, 9, 10, 11 ->
          "mark: {"
              + run
              + (dice.oneIn(5) ? "" : ", task_id: " + dice.pick(TASKS))
              + ", state: "
              + dice.pick(List.of("success", "failed"))
              + "}";
      case 12, 13 -> dice.oneIn(6) ? "delete: " + dag : "publish: " + document(dag);
      default -> "clear: {" + run + ", tasks: " + dice.pick(TASKS) + "}";
    };
  }

  /** The first version of {@code a} has every task, so that each rule names one that exists. */
  private String document(String dag) {
    boolean whole = isFirst;
    isFirst = false;
    boolean plain = !whole && dice.oneIn(5);
    boolean nested = whole || (!plain && dice.oneIn(2));
    List<String> above = new ArrayList<>(List.of("up"));
    List<String> tasks = new ArrayList<>(List.of("up: {~T" + options() + "}"));
    if (nested) {
      tasks.add("in: {~T, upstream: up" + options() + "}");
      above.add("in");
    }
    int count = whole ? 3 : 1 + dice.below(3);
    for (int index = 0; index < count; index++) {
      String first = dice.pick(above);
      String second = dice.pick(above);
      tasks.add(
          "t%d: {%s, upstream: [%s]%s%s}"
              .formatted(
                  index,
                  dice.oneIn(4)
                      ? "shell: 'use {{ outputs.%s.id | default(0) }}'".formatted(first)
                      : "~T",
                  first.equals(second) ? first : first + ", " + second,
                  dice.maybe(4, ", trigger_rule: " + dice.pick(List.of(TriggerRule.values()))),
                  options()));
      above.add("t" + index);
    }
    String last = "t" + (count - 1);
    if (nested) {
      tasks.add("out: {~T, teardown_of: in, upstream: " + last + teardownOptions() + "}");
    }
    if (!plain) {
      tasks.add(
          "down: {~T, teardown_of: up, upstream: "
              + (nested ? "out" : last)
              + teardownOptions()
              + "}");
    }
    if (whole || (!plain && dice.oneIn(4))) {
      tasks.add("also: {~T, teardown_of: up, upstream: t0" + teardownOptions() + "}");
    }
    if (whole || dice.oneIn(2)) {
      tasks.add(
          "last: {~T, upstream: " + (plain || dice.oneIn(2) ? "t0" : "down") + options() + "}");
    }
    return "{dag_id: %s, max_active_runs: %d, max_active_tasks: %d%s, tasks: {%s}}"
        .formatted(
            dag,
            1 + dice.below(2),
            1 + dice.below(3),
            dice.priority() + dice.maybe(6, ", dagrun_timeout: 25m"),
            String.join(", ", tasks));
  }

  private String options() {
    return teardownOptions() + dice.maybe(10, ", allow_failure: true");
  }

  private String teardownOptions() {
    return dice.priority()
        + dice.maybe(4, ", pool: db")
        + dice.maybe(3, ", retries: 1, retry_delay: 3m");
  }
}

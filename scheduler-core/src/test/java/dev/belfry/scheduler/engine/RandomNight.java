package dev.belfry.scheduler.engine;

import static java.util.stream.Collectors.joining;

import dev.belfry.model.TriggerRule;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A random scenario: three hourly DAGs that use every feature, with ten hours of failures, dying
 * workers, outages and operators.
 */
public final class RandomNight {
  public static final Instant START = Instant.parse("2026-03-02T00:00:00Z");
  static final int HOURS = 10;
  static final List<String> DAGS = List.of("d0", "d1", "d2");
  static final Instant CALM = START.plus(Duration.ofHours(HOURS + 8));

  final Map<String, Integer> maxRuns = new HashMap<>();
  final Map<String, Integer> maxTasks = new HashMap<>();

  private final Dice dice;
  private final String workers;
  private final List<String> dags = new ArrayList<>();
  private final List<String> rules = new ArrayList<>();
  private final List<String> steps = new ArrayList<>();

  public RandomNight(long seed) {
    dice = new Dice(seed);

    for (String dag : DAGS) {
      maxRuns.put(dag, 1 + dice.below(3));
      maxTasks.put(dag, 1 + dice.below(3));
      dags.add(document(dag));
    }
    dags.add("{dag_id: follower, schedule: {after: [d0, d1]}, tasks: {t0: {~T}}}");
    for (int count = 0; count < 14; count++) {
      rules.add(
          "{dag_id: %s, task_id: %s, logical_date: %s, attempt: %d, %s}"
              .formatted(dice.pick(DAGS), task(), slot(), 1 + dice.below(2), dice.attempt(150)));
    }
    rules.add("{takes: %dm}".formatted(dice.below(12)));
    add(START, "pool: {name: db, slots: " + (1 + dice.below(2)) + "}");
    for (int count = dice.below(25); count > 0; count--) {
      add(START.plus(Duration.ofMinutes(5L * dice.below(12 * HOURS))), operation(dice.pick(DAGS)));
    }
    for (String dag : DAGS) {
      add(CALM, "publish: " + document(dag));
      add(CALM, "resume: " + dag);
    }
    workers = dice.maybe(2, "\nworkers: " + (1 + dice.below(4)));
  }

  private void add(Instant at, String step) {
    steps.add("{at: " + at + ", " + step + "}");
  }

  public String text(Instant until) {
    return "from: "
        + START
        + "\nuntil: "
        + until
        + workers
        + Stream.of(Map.entry("dags", dags), Map.entry("tasks", rules), Map.entry("steps", steps))
            .map(list -> "\n" + list.getKey() + ":\n  - " + String.join("\n  - ", list.getValue()))
            .collect(joining());
  }

  private String operation(String dag) {
    String run =
        "dag_id: %s, run_id: '%s'"
            .formatted(dag, dice.below(4) == 0 ? "m" + dice.below(3) : "scheduled__" + slot());
    return switch (dice.below(13)) {
      case 0 -> "scheduler_down: " + (1 + dice.below(200)) + "m";
      case 1 -> "pause: " + dag;
      case 2 -> "resume: " + dag;
      case 3, 4 ->
          "trigger: {dag_id: %s, run_id: m%d%s}"
              .formatted(dag, dice.below(3), dice.maybe(2, ", logical_date: " + slot()));
      case 5 -> "cancel: {" + run + "}";
      case 6, 7 ->
          "clear: {"
              + run
              + dice.pick(List.of("", ", latest: true", ", tasks: " + task(), ", tasks: " + task()))
              + "}";
      case 8 ->
          "mark: {"
              + run
              + dice.maybe(2, ", task_id: t" + dice.below(3))
              + ", state: "
              + dice.pick(List.of("success", "failed"))
              + "}";
      case 9 ->
          "backfill: {dag_id: %s, from: %s, to: %s, reprocess: %s}"
              .formatted(dag, START, slot(), dice.pick(List.of("none", "failed", "all")));
      case 10 -> "delete: " + dag;
      default -> "publish: " + document(dag);
    };
  }

  /** Every version keeps its slots and its limits, so that the invariants can be stated once. */
  private String document(String dag) {
    List<String> tasks = new ArrayList<>(List.of("up: {~T" + conditions(dag) + "}"));
    int count = 1 + dice.below(4);
    for (int index = 0; index < count; index++) {
      List<String> upstream =
          IntStream.range(-1, index)
              .filter(above -> dice.oneIn(2))
              .mapToObj(above -> above < 0 ? "up" : "t" + above)
              .toList();
      tasks.add(
          "t%d: {%s, upstream: %s%s%s}"
              .formatted(
                  index,
                  dice.pick(List.of("~T", "~T", "~T", "noop: true")),
                  upstream,
                  triggerRule(upstream),
                  conditions(dag)));
    }
    tasks.add(
        "down: {~T, teardown_of: up, upstream: t%d%s}"
            .formatted(dice.below(count), dice.maybe(4, ", pool: db")));
    return "{dag_id: %s, schedule: '@hourly', end_date: %s, catchup: %s, max_active_runs: %d, max_active_tasks: %d%s, tasks: {%s}}"
        .formatted(
            dag,
            START.plus(Duration.ofHours(HOURS - 1)),
            dice.oneIn(2),
            maxRuns.get(dag),
            maxTasks.get(dag),
            dice.priority()
                + dice.maybe(5, ", depends_on_previous_run: true")
                + dice.maybe(2, ", sla: 40m")
                + dice.maybe(2, ", deadline: 90m")
                + dice.maybe(5, ", dagrun_timeout: 2h")
                + dice.maybe(5, ", max_lateness: 100m"),
            String.join(", ", tasks));
  }

  private String triggerRule(List<String> upstream) {
    String rule = dice.maybe(3, ", trigger_rule: " + dice.pick(List.of(TriggerRule.values())));
    return upstream.isEmpty() ? "" : rule;
  }

  /**
   * A DAG waits for the same hour of an earlier DAG, or for the hour before of any, so no document
   * is a cycle in itself.
   */
  private String conditions(String dag) {
    String other = dice.pick(DAGS);
    String keys =
        dice.priority()
            + dice.maybe(4, ", depends_on_past: true")
            + dice.maybe(8, ", wait_for_downstream: true")
            + dice.maybe(4, ", pool: db")
            + dice.maybe(4, ", retries: 1")
            + dice.maybe(9, ", allow_failure: true")
            + dice.maybe(9, ", poll: {every: 5m, timeout: 20m}")
            + dice.maybe(6, ", sla: 20m")
            + dice.maybe(6, ", deadline: 1h")
            + dice.maybe(8, ", execution_timeout: 1h")
            + dice.maybe(
                6,
                ", wait_for: {dag: %s, offset: %s, timeout: 900d%s%s}"
                    .formatted(
                        other,
                        other.compareTo(dag) < 0 ? "0" : "-1h",
                        dice.maybe(3, ", all_since: 3h"),
                        dice.maybe(3, ", task: t0")));
    return keys.contains("poll") ? keys.replace(", retries: 1", "") : keys;
  }

  private Instant slot() {
    return START.plus(Duration.ofHours(dice.below(HOURS)));
  }

  private String task() {
    return dice.pick(List.of("up", "t0", "t0", "t1", "t2", "down"));
  }
}

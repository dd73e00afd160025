package dev.belfry.scheduler.engine;

import static java.util.Comparator.comparing;

import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.model.text.Times;
import dev.belfry.schemas.AvroJson;
import dev.belfry.state.PointerRow;
import dev.belfry.state.RunRow;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a DAG's runs: by key, by id, by slot and by their neighbours. */
final class Runs {
  private static final Pattern SLOT_RUN_ID = Pattern.compile("(?:scheduled|backfill)__(.*)");

  private final Step step;
  private final Map<String, Run> loaded = new HashMap<>();

  Runs(Step step) {
    this.step = step;
  }

  static boolean isSlotRunId(String runId) {
    return SLOT_RUN_ID.matcher(runId).matches();
  }

  static String idOf(RunType type, Instant logicalDate) {
    return AvroJson.word(type) + "__" + logicalDate;
  }

  Run get(String key) {
    return find(key).orElseThrow();
  }

  Optional<Run> ofSlot(Instant slot) {
    return slot.isAfter(newestSlot()) ? Optional.empty() : find(Keys.slotRun(slot));
  }

  /** Asking the store for a row that it lacks is slow, and each new slot would do so. */
  private Instant newestSlot() {
    Instant newest = step.dag.getNewestSlotRun();
    if (newest == null) {
      newest =
          before(Keys.slotRun(Instant.ofEpochMilli(Long.MAX_VALUE)))
              .map(run -> run.row.getLogicalDate())
              .orElse(Instant.EPOCH);
      step.dag.setNewestSlotRun(newest);
    }
    return newest;
  }

  Optional<Run> withId(String runId) {
    Matcher slot = SLOT_RUN_ID.matcher(runId);
    if (!slot.matches()) {
      return Optional.ofNullable(step.table.get(Keys.runId(runId), PointerRow.class))
          .map(this::target);
    }
    try {
      return ofSlot(Instant.parse(slot.group(1))).filter(run -> run.id().equals(runId));
    } catch (DateTimeException | ArithmeticException e) {
      return Optional.empty();
    }
  }

  /** The run before this key in the same chain. */
  Optional<Run> before(String key) {
    return step.table
        .last(Keys.RUNS + Keys.chainOf(key), Keys.RUNS + key, RunRow.class)
        .map(this::wrap);
  }

  Optional<Run> after(String key) {
    return step.table
        .first(Keys.RUNS + key + "\0", Keys.endOf(Keys.RUNS + Keys.chainOf(key)), RunRow.class)
        .map(this::wrap);
  }

  /** The run of either chain with the latest logical date up to this one. */
  Optional<Run> newestBy(Instant date) {
    Optional<Run> unscheduled =
        step.table
            .last(Keys.DATED, Keys.DATED + Keys.sortable(date.plusMillis(1)), PointerRow.class)
            .map(this::target);
    return Stream.concat(before(Keys.slotRun(date.plusMillis(1))).stream(), unscheduled.stream())
        .max(comparing(run -> run.row.getLogicalDate()));
  }

  /** Up to {@code limit} runs of each chain, with logical dates from and to these. */
  List<Run> between(Instant from, Instant to, int limit) {
    Instant end = to.plusMillis(1);
    return Stream.concat(
            step
                .table
                .range(
                    Keys.RUNS + Keys.slotRun(from),
                    Keys.RUNS + Keys.slotRun(end),
                    false,
                    limit,
                    RunRow.class)
                .values()
                .stream()
                .map(this::wrap),
            step
                .table
                .range(
                    Keys.DATED + Keys.sortable(from),
                    Keys.DATED + Keys.sortable(end),
                    false,
                    limit,
                    PointerRow.class)
                .values()
                .stream()
                .map(this::target))
        .toList();
  }

  /** The queued and running runs whose keys begin like this, read as they are asked for. */
  Stream<Run> unfinished(String keyPrefix) {
    String end = Keys.endOf(Keys.UNFINISHED + keyPrefix);
    Function<String, Optional<Run>> firstFrom =
        from -> step.table.first(Keys.UNFINISHED + from, end, PointerRow.class).map(this::target);
    return Stream.iterate(
            firstFrom.apply(keyPrefix),
            Optional::isPresent,
            run -> firstFrom.apply(run.orElseThrow().key() + "\0"))
        .map(Optional::orElseThrow);
  }

  List<Run> running() {
    return unfinished("")
        .filter(run -> run.is(RunState.RUNNING))
        .limit(step.dag.getRunningRuns())
        .toList();
  }

  Run target(PointerRow pointer) {
    return get(pointer.getTo());
  }

  /** Stores a new run, or replaces one that has shrunk. */
  Run add(RunRow row) {
    step.table.put(Keys.RUNS + row.getKey(), row);
    index(row);
    var run = new Run(step, row, true);
    loaded.put(row.getKey(), run);
    return run;
  }

  void index(RunRow row) {
    if (Keys.chainOf(row.getKey()).equals(Keys.UNSCHEDULED_CHAIN)) {
      step.table.put(Keys.runId(row.getRunId()), new PointerRow(row.getKey()));
      step.table.put(
          Keys.byDate(Keys.DATED, row.getLogicalDate(), row.getKey()),
          new PointerRow(row.getKey()));
    } else {
      step.dag.setNewestSlotRun(Times.later(newestSlot(), row.getLogicalDate()));
    }
  }

  void remove(RunRow row) {
    step.table.delete(Keys.RUNS + row.getKey());
    if (Keys.chainOf(row.getKey()).equals(Keys.UNSCHEDULED_CHAIN)) {
      step.table.delete(Keys.runId(row.getRunId()));
      step.table.delete(Keys.byDate(Keys.DATED, row.getLogicalDate(), row.getKey()));
    }
    loaded.remove(row.getKey());
  }

  void save() {
    loaded.values().forEach(Run::saveSets);
  }

  private Optional<Run> find(String key) {
    return Optional.ofNullable(step.table.get(Keys.RUNS + key, RunRow.class)).map(this::wrap);
  }

  private Run wrap(RunRow row) {
    return loaded.computeIfAbsent(row.getKey(), key -> new Run(step, row, false));
  }
}

package dev.belfry.it.faults;

import dev.belfry.it.faults.Evidence.Effect;
import dev.belfry.it.faults.Evidence.Fact;
import dev.belfry.schemas.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Holds the evidence against Belfry's promises. It knows nothing of the engine. */
record Checker(Evidence evidence) {
  private static final Duration TIME_TO_DIE = Duration.ofSeconds(3);

  /** Each begins with the name of the promise that it breaks. */
  List<String> violations() {
    return Stream.of(
            sequences(),
            slots(),
            repeatedStarts(),
            orphans(),
            unendedRuns(),
            callbacks(),
            falseMisses(),
            falseTimeouts(),
            falseLosses())
        .flatMap(Function.identity())
        .toList();
  }

  private Collection<List<Fact>> byDag() {
    return evidence.events().stream()
        .collect(Collectors.groupingBy(event -> event.text("dag_id")))
        .values();
  }

  private Stream<String> sequences() {
    return byDag().stream()
        .flatMap(
            events ->
                IntStream.range(0, events.size())
                    .filter(index -> events.get(index).number("sequence") != index + 1)
                    .limit(1)
                    .mapToObj(
                        index ->
                            "sequence: expected "
                                + (index + 1)
                                + " but found "
                                + events.get(index)));
  }

  private Stream<String> slots() {
    List<String> found = new ArrayList<>();
    for (List<Fact> events : byDag()) {
      Instant next = null;
      for (Fact event : events) {
        boolean skip = event.is("IntervalsSkipped");
        if (skip || (event.is("DagRunStateChanged") && event.has("state", "queued"))) {
          Instant first = event.time(skip ? "first_skipped" : "logical_date");
          if (next == null
              ? first.isAfter(events.get(0).time("occurred_at").plus(Load.PERIOD))
              : !first.equals(next)) {
            found.add("slot: expected " + next + " but found " + event);
          }
          next = first.plus(Load.PERIOD.multipliedBy(skip ? event.number("skipped_count") : 1));
        }
      }
    }
    return found.stream();
  }

  private Stream<String> repeatedStarts() {
    Set<String> granted =
        evidence
            .of("TaskStateChanged")
            .filter(task -> task.has("state", "running"))
            .map(Fact::attempt)
            .collect(Collectors.toSet());
    return evidence
        .effects("start")
        .filter(start -> !granted.remove(start.attempt()))
        .map(start -> "start: twice, or without an event: " + start);
  }

  private Stream<String> orphans() {
    return evidence.faults().stream()
        .filter(fault -> fault.harm() == Fleet.Harm.KILL)
        .flatMap(
            fault ->
                evidence.effects().stream()
                    .filter(
                        effect ->
                            effect.process().equals(fault.process())
                                && effect.at().isAfter(fault.from().plus(TIME_TO_DIE)))
                    .limit(1)
                    .map(effect -> "orphan: " + effect + " after " + fault));
  }

  private Stream<String> unendedRuns() {
    Set<String> didItsWork =
        evidence.effects("end").map(Effect::attempt).collect(Collectors.toSet());
    return Stream.concat(
        lastOf("DagRunStateChanged", Fact::run).values().stream()
            .filter(run -> run.has("end_date", ""))
            .map(run -> "run: not ended: " + run),
        evidence
            .of("TaskStateChanged")
            .filter(
                task ->
                    task.has("state", "success")
                        && !task.attempt().matches("chain_a/.*/b/\\d+")
                        && !didItsWork.contains(task.attempt()))
            .map(task -> "run: succeeded without its work: " + task));
  }

  private Stream<String> callbacks() {
    Map<String, Fact> outcomes =
        lastOf("CallbackFinished", finished -> finished.text("callback_id"));
    return evidence.events().stream()
        .flatMap(
            event ->
                ((List<?>) event.fields().get("callbacks"))
                    .stream()
                        .map(
                            callback ->
                                event.text("event_id")
                                    + "-"
                                    + Json.asObject(callback).get("index")))
        .filter(
            id -> {
              Fact outcome = outcomes.get(id);
              return outcome == null
                  || !(outcome.has("outcome", "dead")
                      || (outcome.has("outcome", "success") && evidence.delivered().contains(id)));
            })
        .map(id -> "callback: neither delivered nor dead: " + id + " " + outcomes.get(id));
  }

  /**
   * Only a worker that froze between a task's end and its report can leave the scheduler unaware.
   */
  private Stream<String> falseMisses() {
    Map<String, List<Fact>> ends =
        lastOf("TaskStateChanged", task -> task.run() + "/" + task.text("task_id"))
            .values()
            .stream()
            .collect(Collectors.groupingBy(Fact::run));
    return evidence
        .of("SlaMissed")
        .filter(
            miss -> {
              List<Fact> tasks =
                  ends.getOrDefault(miss.run(), List.of()).stream()
                      .filter(
                          task ->
                              miss.has("kind", "run") || task.has("task_id", miss.text("task_id")))
                      .toList();
              return !tasks.isEmpty()
                  && tasks.stream()
                      .allMatch(
                          task ->
                              !task.has("end_date", "")
                                  && !task.time("end_date").isAfter(miss.time("due_at"))
                                  && !suffered(
                                      task,
                                      Fleet.Harm.FREEZE,
                                      task.time("end_date"),
                                      miss.time("occurred_at"))
                                  && !task.has("cause", "lost"));
            })
        .map(miss -> "miss: " + miss + " of " + ends.get(miss.run()));
  }

  private Stream<String> falseTimeouts() {
    Map<String, Instant> ends =
        evidence.effects("end").collect(Collectors.toMap(Effect::attempt, Effect::at));
    return evidence
        .of("TaskStateChanged")
        .filter(task -> task.has("cause", "timeout"))
        .filter(
            task ->
                ends.getOrDefault(task.attempt(), task.time("end_date"))
                    .isBefore(task.time("start_date").plus(Load.TIMEOUT).minusMillis(250)))
        .map(task -> "timeout: " + task);
  }

  /** An attempt that its worker gave back unstarted has no error, and costs no retry. */
  private Stream<String> falseLosses() {
    Set<String> started =
        evidence.effects("start").map(Effect::attempt).collect(Collectors.toSet());
    return evidence
        .of("TaskStateChanged")
        .filter(
            task ->
                task.has("cause", "lost")
                    && (!task.has("error", "") || started.contains(task.attempt())))
        .filter(
            task ->
                !suffered(
                    task,
                    Fleet.Harm.KILL,
                    task.time("start_date").minusSeconds(30),
                    task.time("occurred_at")))
        .map(task -> "loss: " + task);
  }

  private boolean suffered(Fact task, Fleet.Harm harm, Instant from, Instant to) {
    return evidence.faults().stream()
        .anyMatch(
            fault ->
                fault.harm() == harm
                    && task.has("worker", fault.worker())
                    && fault.from().isBefore(to)
                    && fault.to().isAfter(from));
  }

  private Map<String, Fact> lastOf(String type, Function<Fact, String> key) {
    return evidence
        .of(type)
        .collect(Collectors.toMap(key, Function.identity(), (earlier, later) -> later));
  }
}

package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.RunType;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.protocol.Follow;
import dev.belfry.protocol.RunSucceeded;
import dev.belfry.state.PointerRow;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Both sides of {@code schedule: {after: …}}. */
final class Followers {
  private final Step step;

  Followers(Step step) {
    this.step = step;
  }

  void follow(List<String> before, List<String> now) {
    before.stream()
        .filter(dag -> !now.contains(dag))
        .forEach(dag -> step.send(dag, new Follow(step.dagId, true)));
    now.stream()
        .filter(dag -> !before.contains(dag))
        .forEach(dag -> step.send(dag, new Follow(step.dagId, false)));
    step.dag.getArrivals().removeIf(arrival -> !now.contains(arrival.getDagId()));
    triggerIfComplete();
  }

  void receive(Follow follow) {
    String key = Keys.FOLLOWERS + follow.getFollower();
    boolean known = step.table.get(key, PointerRow.class) != null;
    if (known == follow.getWithdrawn()) {
      step.dag.setFollowers(step.dag.getFollowers() + (known ? -1 : 1));
    }
    if (follow.getWithdrawn()) {
      step.table.delete(key);
    } else {
      step.table.put(key, new PointerRow(follow.getFollower()));
    }
  }

  void runSucceeded(Run run) {
    if (step.dag.getFollowers() > 0 && run.row.getType() != RunType.BACKFILL) {
      List<String> lineage =
          Stream.concat(run.row.getLineage().stream(), Stream.of(step.dagId)).toList();
      var success =
          new RunSucceeded(
              step.dagId,
              run.row.getLogicalDate(),
              run.row.getDataIntervalStart(),
              run.row.getDataIntervalEnd(),
              lineage);
      step.table
          .under(Keys.FOLLOWERS, step.dag.getFollowers(), PointerRow.class)
          .values()
          .forEach(follower -> step.send(follower.getTo(), success));
    }
  }

  /** A success that this DAG itself led to is ignored, so a loop goes round once. */
  void arrived(RunSucceeded success) {
    if (step.isPublished()
        && step.versions.current().scheduling().after().contains(success.getDagId())
        && !success.getLineage().contains(step.dagId)) {
      step.dag.getArrivals().removeIf(arrival -> arrival.getDagId().equals(success.getDagId()));
      step.dag.getArrivals().add(success);
      step.explanations.dagChanged();
      triggerIfComplete();
    }
  }

  /** While the DAG is paused a complete set is kept, and runs when it is resumed. */
  void triggerIfComplete() {
    List<RunSucceeded> arrivals = step.dag.getArrivals();
    if (step.isStopped() || arrivals.isEmpty() || !missing().isEmpty()) {
      return;
    }
    Version version = step.versions.current();
    RunSucceeded last = arrivals.get(arrivals.size() - 1);
    Instant date = last.getLogicalDate();
    if (!date.isBefore(requireNonNullElse(version.scheduling().startDate(), date))
        && !date.isAfter(version.endDate())) {
      var slot =
          new PlannedSlot(
              date, step.now, last.getDataIntervalStart(), last.getDataIntervalEnd(), Map.of());
      Run run =
          step.lifecycle.create(
              RunType.TRIGGERED,
              step.lifecycle.freeId(RunType.TRIGGERED, date),
              slot,
              version.dag.params());
      run.row.setLineage(
          arrivals.stream().flatMap(arrival -> arrival.getLineage().stream()).distinct().toList());
    }
    arrivals.clear();
  }

  /** The followed DAGs that have had no new success. */
  List<String> missing() {
    Set<String> arrived =
        step.dag.getArrivals().stream().map(RunSucceeded::getDagId).collect(Collectors.toSet());
    return step.versions.current().scheduling().after().stream()
        .filter(dag -> !arrived.contains(dag))
        .toList();
  }
}

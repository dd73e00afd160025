package dev.belfry.scheduler.engine.waits;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.protocol.Follow;
import dev.belfry.protocol.RunSucceeded;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.output.Reasons;
import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.run.RunMachine;
import dev.belfry.scheduler.engine.run.RunObserver;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.FollowerList;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.scheduler.engine.state.Walk;
import dev.belfry.scheduler.engine.state.Walks;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Both sides of {@code schedule: {after: …}}. */
public final class Followers implements RunObserver {
  private final Instant now;
  private final DagState dag;
  private final Versions versions;
  private final Runs runs;
  private final FollowerList list;
  private final Outbox outbox;
  private final Statuses statuses;
  private final RunMachine machine;
  private final Walks walks;

  public Followers(
      Instant now,
      DagState dag,
      Versions versions,
      Runs runs,
      FollowerList list,
      Outbox outbox,
      Statuses statuses,
      RunMachine machine,
      Walks walks) {
    this.now = now;
    this.dag = dag;
    this.versions = versions;
    this.runs = runs;
    this.list = list;
    this.outbox = outbox;
    this.statuses = statuses;
    this.machine = machine;
    this.walks = walks;
  }

  /** Tells the DAGs that this one has begun or ceased to follow. */
  public void follow(List<String> before, List<String> after) {
    before.stream()
        .filter(other -> !after.contains(other))
        .forEach(other -> outbox.send(other, new Follow(dag.id(), true)));
    ask(after.stream().filter(other -> !before.contains(other)).toList());
    list.keepArrivalsFrom(after);
    triggerIfComplete();
  }

  /** Asks these DAGs to tell of their successes. A repeat does no harm. */
  public void ask(List<String> followed) {
    followed.forEach(other -> outbox.send(other, new Follow(dag.id(), false)));
  }

  public void receive(Follow follow) {
    if (follow.getWithdrawn()) {
      list.removeFollower(follow.getFollower());
    } else {
      list.addFollower(follow.getFollower());
    }
  }

  @Override
  public void outcomeChanged(Run run) {
    if (run.is(RunState.SUCCESS) && run.type() != RunType.BACKFILL && list.hasFollowers()) {
      List<String> lineage =
          Stream.concat(run.inputs().lineage().stream(), Stream.of(dag.id())).toList();
      tell(
          walks.afterSuccess(
              new RunSucceeded(
                  dag.id(), run.logicalDate(), run.intervalStart(), run.intervalEnd(), lineage)));
    }
  }

  public void tell(Walk walk) {
    list.walk(walk, follower -> outbox.send(follower, walk.success()));
  }

  /**
   * DAGs may follow each other in a loop. A success that this one led to is ignored, so that ends.
   */
  public void receive(RunSucceeded success) {
    if (dag.isPublished()
        && versions.current().scheduling().after().contains(success.getDagId())
        && !success.getLineage().contains(dag.id())) {
      list.noteArrival(success);
      statuses.dagChanged();
      triggerIfComplete();
    }
  }

  /** While the DAG is paused a complete set is kept, and runs when it is resumed. */
  public void triggerIfComplete() {
    List<RunSucceeded> arrivals = list.arrivals();
    if (!dag.isScheduling() || arrivals.isEmpty() || !missing().isEmpty()) {
      return;
    }
    Version version = versions.current();
    RunSucceeded last = arrivals.get(arrivals.size() - 1);
    Instant date = last.getLogicalDate();
    if (!date.isBefore(requireNonNullElse(version.scheduling().startDate(), date))
        && !date.isAfter(version.endDate())) {
      var slot =
          new PlannedSlot(
              date, now, last.getDataIntervalStart(), last.getDataIntervalEnd(), Map.of());
      machine
          .create(
              RunType.TRIGGERED, runs.freeId(RunType.TRIGGERED, date), slot, version.dag.params())
          .inputs()
          .noteLineage(
              arrivals.stream()
                  .flatMap(arrival -> arrival.getLineage().stream())
                  .distinct()
                  .toList());
    }
    list.keepArrivalsFrom(List.of());
  }

  /** Empty unless the DAG waits for a success of another. */
  public List<Wait> explain() {
    List<String> missing = missing();
    return missing.isEmpty()
        ? List.of()
        : List.of(
            new Wait(
                null,
                "its next run follows a new success of " + String.join(", ", missing),
                null,
                false,
                Reasons.onDag(missing.get(0))));
  }

  private List<String> missing() {
    Set<String> arrived =
        list.arrivals().stream().map(RunSucceeded::getDagId).collect(Collectors.toSet());
    return versions.current().scheduling().after().stream()
        .filter(other -> !arrived.contains(other))
        .toList();
  }
}

package dev.belfry.scheduler.engine.task;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.TaskGraph;
import dev.belfry.model.TriggerRule;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.output.Reasons;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.RunTasks;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the tasks above a task mean for it: its trigger rule, and the setups around it. */
public final class Upstream {
  private static final int MAX_NAMED = 5;

  private final TaskRun task;
  private final RunTasks tasks;
  private final TaskGraph graph;

  public Upstream(TaskRun task) {
    this.task = task;
    this.tasks = task.run().tasks();
    this.graph = task.run().graph();
  }

  TriggerRule.Decision decide() {
    if (task.isIn(TaskFlag.GOES_FIRST)) {
      return awaited().isEmpty() ? TriggerRule.Decision.RUN : TriggerRule.Decision.WAIT;
    }
    if (task.isTeardown() && !unfinishedInside().isEmpty()) {
      return TriggerRule.Decision.WAIT;
    }
    List<TaskGraph.Bracket> around = bracketsThatMayRepeat();
    Set<TriggerRule.Ending> seen = EnumSet.noneOf(TriggerRule.Ending.class);
    int unfinished = 0;
    for (int above : graph.upstream(task.index())) {
      TriggerRule.Ending ending = endingOf(above, around);
      if (ending == null) {
        unfinished++;
      } else {
        seen.add(ending);
      }
    }
    return task.spec().rule().decide(seen, unfinished);
  }

  /** Empty if it comes after no unfinished task. */
  public List<Wait> explain() {
    List<String> ids =
        awaited().stream().limit(MAX_NAMED).mapToObj(index -> graph.task(index).id()).toList();
    return ids.isEmpty()
        ? List.of()
        : List.of(
            new Wait(
                task.id(),
                "it comes after " + String.join(", ", ids),
                null,
                false,
                Reasons.onRun(task.run(), ids.get(0))));
  }

  /** The unfinished tasks that it comes after. */
  public BitSet awaited() {
    if (task.isIn(TaskFlag.GOES_FIRST)) {
      BitSet inUse = tasks.indexes(PhaseSet.BEGUN, TaskFlag.GOES_FIRST);
      inUse.and(graph.bracketOf(task.index()).between());
      return inUse;
    }
    BitSet awaited = task.isTeardown() ? unfinishedInside() : new BitSet();
    Arrays.stream(graph.upstream(task.index())).forEach(awaited::set);
    bracketsThatMayRepeat().forEach(bracket -> awaited.set(bracket.setup()));
    awaited.and(tasks.unfinished());
    return awaited;
  }

  /** Has those tasks looked at again whose decision may follow from a change of this one. */
  void reviewDependants() {
    for (int below : graph.downstream(task.index())) {
      tasks.review(below);
    }
    for (TaskGraph.Bracket bracket : graph.brackets()) {
      if (bracket.between().get(task.index())) {
        tasks.review(bracket.teardown());
      } else if (bracket.setup() == task.index() && task.run().wasClearedOrMarked()) {
        tasks.review(bracket.between());
      }
    }
    tasks.reviewAllIn(TaskFlag.GATED);
  }

  /**
   * A teardown's own upstream can end early, while a task above that still uses what was set up. So
   * a teardown waits for all that lies between it and its setup.
   */
  private BitSet unfinishedInside() {
    BitSet inside = tasks.unfinished();
    inside.and(graph.bracketOf(task.index()).between());
    return inside;
  }

  /** Only an operator can make a setup end after a task that depends on it. */
  private List<TaskGraph.Bracket> bracketsThatMayRepeat() {
    return task.run().wasClearedOrMarked()
        ? graph.brackets().stream().filter(bracket -> bracket.between().get(task.index())).toList()
        : List.of();
  }

  /**
   * A setup may run again after a task behind it has succeeded. If it then fails, the tasks further
   * down must not run, so the one that succeeded passes on how the setup ends.
   */
  private TriggerRule.@Nullable Ending endingOf(int above, List<TaskGraph.Bracket> around) {
    TriggerRule.Ending ending = endingOf(above);
    for (TaskGraph.Bracket bracket : around) {
      TriggerRule.Ending ofSetup = endingOf(bracket.setup());
      if (!bracket.between().get(above) || ofSetup == TriggerRule.Ending.SUCCESS) {
        continue;
      }
      if (ofSetup == null) {
        return null;
      }
      if (ending == TriggerRule.Ending.SUCCESS && endOf(above).isBefore(endOf(bracket.setup()))) {
        ending =
            ofSetup == TriggerRule.Ending.SKIPPED ? ofSetup : TriggerRule.Ending.UPSTREAM_FAILED;
      }
    }
    return ending;
  }

  private TriggerRule.@Nullable Ending endingOf(int index) {
    if (tasks.contains(PhaseSet.SUCCEEDED, index)) {
      return TriggerRule.Ending.SUCCESS;
    }
    if (tasks.contains(PhaseSet.SKIPPED, index)) {
      return TriggerRule.Ending.SKIPPED;
    }
    if (tasks.contains(PhaseSet.FAILED, index)) {
      return TriggerRule.Ending.FAILED;
    }
    return tasks.contains(PhaseSet.UPSTREAM_FAILED, index)
        ? TriggerRule.Ending.UPSTREAM_FAILED
        : null;
  }

  private Instant endOf(int index) {
    return requireNonNull(tasks.at(index).attempt().endDate());
  }
}

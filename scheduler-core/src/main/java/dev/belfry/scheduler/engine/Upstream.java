package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.TaskGraph;
import dev.belfry.model.TriggerRule;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the tasks above a task mean for it: its trigger rule, and the setups and teardowns around
 * it.
 */
record Upstream(TaskRun task) {
  TriggerRule.Decision decide() {
    if (task.isIn(TaskSet.GOES_FIRST)) {
      return awaited().isEmpty() ? TriggerRule.Decision.RUN : TriggerRule.Decision.WAIT;
    }
    if (task.isTeardown() && !unfinishedInside().isEmpty()) {
      return TriggerRule.Decision.WAIT;
    }
    List<TaskGraph.Bracket> around = bracketsThatMayRepeat();
    Set<TriggerRule.Ending> seen = EnumSet.noneOf(TriggerRule.Ending.class);
    int unfinished = 0;
    for (int above : graph().upstream(task.index())) {
      TriggerRule.Ending ending = endingOf(above, around);
      if (ending == null) {
        unfinished++;
      } else {
        seen.add(ending);
      }
    }
    return task.spec().rule().decide(seen, unfinished);
  }

  /** The unfinished tasks that it comes after. */
  BitSet awaited() {
    if (task.isIn(TaskSet.GOES_FIRST)) {
      BitSet inUse = task.run().union(List.of(TaskSet.BEGUN, TaskSet.GOES_FIRST));
      inUse.and(graph().bracketOf(task.index()).between());
      return inUse;
    }
    BitSet awaited = task.isTeardown() ? unfinishedInside() : new BitSet();
    Arrays.stream(graph().upstream(task.index())).forEach(awaited::set);
    bracketsThatMayRepeat().forEach(bracket -> awaited.set(bracket.setup()));
    awaited.and(task.run().unfinished());
    return awaited;
  }

  /** Adds the tasks whose decision may follow from a change of this one. */
  void addDependantsTo(BitSet tasks) {
    for (int below : graph().downstream(task.index())) {
      tasks.set(below);
    }
    for (TaskGraph.Bracket bracket : graph().brackets()) {
      if (bracket.between().get(task.index())) {
        tasks.set(bracket.teardown());
      } else if (bracket.setup() == task.index() && task.run().row.getClearedOrMarked()) {
        tasks.or(bracket.between());
      }
    }
  }

  /**
   * A teardown's own upstream can end early, while a task above that still uses what was set up.
   */
  private BitSet unfinishedInside() {
    BitSet inside = task.run().unfinished();
    inside.and(graph().bracketOf(task.index()).between());
    return inside;
  }

  /** Only an operator can make a setup end after a task that depends on it. */
  private List<TaskGraph.Bracket> bracketsThatMayRepeat() {
    return task.run().row.getClearedOrMarked()
        ? graph().brackets().stream()
            .filter(bracket -> bracket.between().get(task.index()))
            .toList()
        : List.of();
  }

  /** A task that ended before its setup did passes on how the setup ends. */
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
    Run run = task.run();
    if (run.set(TaskSet.SUCCEEDED).get(index)) {
      return TriggerRule.Ending.SUCCESS;
    }
    if (run.set(TaskSet.SKIPPED).get(index)) {
      return TriggerRule.Ending.SKIPPED;
    }
    if (run.set(TaskSet.FAILED).get(index)) {
      return TriggerRule.Ending.FAILED;
    }
    return run.set(TaskSet.UPSTREAM_FAILED).get(index) ? TriggerRule.Ending.UPSTREAM_FAILED : null;
  }

  private Instant endOf(int index) {
    return requireNonNull(task.run().task(index).peek().getEndDate());
  }

  private TaskGraph graph() {
    return task.run().graph();
  }
}

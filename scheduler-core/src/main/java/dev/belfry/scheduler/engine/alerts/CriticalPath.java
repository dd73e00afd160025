package dev.belfry.scheduler.engine.alerts;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.TaskState;
import dev.belfry.model.TaskGraph;
import dev.belfry.model.text.Times;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * The longest paths through a run's unfinished tasks. The predicted end is the later of the two.
 *
 * @param fixedEnd if every running task takes its mean
 * @param fromNowMillis the work that cannot begin before now, so that its end moves with the clock
 */
record CriticalPath(Instant fixedEnd, long fromNowMillis) {
  static CriticalPath of(Run run, List<Long> means) {
    TaskGraph graph = run.graph();
    BitSet unfinished = run.tasks().unfinished();
    int[] order = graph.topologicalOrder();
    long[] fromStartOf = new long[graph.size()];
    Instant fixedEnd = Instant.MIN;
    long fromNow = 0;
    for (int place = order.length - 1; place >= 0; place--) {
      TaskRun task = run.tasks().at(order[place]);
      if (!unfinished.get(task.index())) {
        continue;
      }
      long after =
          Arrays.stream(graph.downstream(task.index()))
              .mapToLong(below -> fromStartOf[below])
              .max()
              .orElse(0);
      long whole = means.get(task.index()) + after;
      if (task.isIn(PhaseSet.ACTIVE) && task.state() == TaskState.RUNNING) {
        // It has started, so it no longer follows the tasks above it.
        fixedEnd =
            Times.later(fixedEnd, requireNonNull(task.attempt().startDate()).plusMillis(whole));
        fromNow = Math.max(fromNow, after);
      } else {
        fromStartOf[task.index()] = whole;
        fromNow = Math.max(fromNow, whole);
      }
    }
    return new CriticalPath(fixedEnd, fromNow);
  }
}

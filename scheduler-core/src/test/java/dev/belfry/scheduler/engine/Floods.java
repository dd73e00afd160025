package dev.belfry.scheduler.engine;

import static java.util.stream.Collectors.joining;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.Grant;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;

/** Makes large DAGs and many runs. */
final class Floods {
  private Floods() {}

  /** The tasks t0, t1 and so on, as the inside of a map. */
  static String tasks(int count) {
    return IntStream.range(0, count)
        .mapToObj(number -> "t" + number + ": {shell: x}")
        .collect(joining(", "));
  }

  /** The runs r0, r1 and so on, a second apart and in the past. */
  static void trigger(Driven dag, int count) {
    for (int number = 0; number < count; number++) {
      Command trigger = dag.command(CommandKind.TRIGGER);
      trigger.setRunId("r" + number);
      trigger.setLogicalDate(dag.now.minusSeconds(count - number).toString());
      dag.send(trigger);
    }
    finish(dag);
  }

  /** Has the worker take so many tasks. */
  static List<AttemptId> start(Driven dag, int count) {
    List<AttemptId> started = new ArrayList<>();
    for (long credit = 1; credit <= count; credit++) {
      for (SpecificRecord output :
          dag.apply(dag.ready.takeTurn("default", Driven.WORKER, credit, dag.now).slot())) {
        if (output instanceof Grant grant) {
          started.add(grant.getAttempt());
        }
      }
    }
    return started;
  }

  /** Takes the steps that are due now. */
  static void finish(Driven dag) {
    dag.pass(Duration.ZERO);
  }

  static long count(Driven dag, TaskState state) {
    return dag.all(TaskStateChanged.class).stream()
        .filter(task -> task.getState() == state)
        .count();
  }

  static long count(Driven dag, RunState state) {
    return dag.all(DagRunStateChanged.class).stream()
        .filter(run -> run.getState() == state)
        .count();
  }
}

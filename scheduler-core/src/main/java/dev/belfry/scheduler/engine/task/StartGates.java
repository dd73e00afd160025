package dev.belfry.scheduler.engine.task;

import static java.util.Objects.requireNonNull;

import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The gates between a task whose trigger rule holds and its queue. */
public final class StartGates {
  /** A task passes them in this order. */
  public enum Stage {
    /** It is ready only while these hold. They are checked again just before it starts. */
    CONDITIONS,
    /** It stays ready behind these. */
    TURN,
    /** This comes last, so that no permit is held by a task that cannot use it. */
    POOL
  }

  private final Map<Stage, List<StartGate>> gates = new EnumMap<>(Stage.class);

  public void set(Stage stage, StartGate... inOrder) {
    gates.put(stage, List.of(inOrder));
  }

  boolean check(Stage stage, TaskRun task) {
    for (StartGate gate : at(stage)) {
      if (!gate.check(task)) {
        return false;
      }
    }
    return true;
  }

  /** What the first gate that holds the task back says. */
  public List<Wait> explain(Stage stage, TaskRun task) {
    return at(stage).stream()
        .map(gate -> gate.explain(task))
        .filter(waits -> !waits.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  void withdraw(TaskRun task) {
    gates.values().forEach(stage -> stage.forEach(gate -> gate.withdraw(task)));
  }

  private List<StartGate> at(Stage stage) {
    return requireNonNull(gates.get(stage));
  }
}

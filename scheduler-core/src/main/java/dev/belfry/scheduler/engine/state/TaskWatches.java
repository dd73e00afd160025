package dev.belfry.scheduler.engine.state;

import dev.belfry.protocol.Ticket;
import dev.belfry.protocol.WatchAnswer;
import dev.belfry.state.Condition;
import dev.belfry.state.DagRow;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The watches that a task has set on other DAGs, one for each of its {@code wait_for} entries. */
public final class TaskWatches {
  private final TaskRun task;

  TaskWatches(TaskRun task) {
    this.task = task;
  }

  /** It is 0 until they are set. */
  public int count() {
    return task.peek().getConditions().size();
  }

  public Ticket ticket(int index) {
    return new Ticket(task.run().dagId(), task.run().id(), task.id(), at(index).getTicket());
  }

  /** Null until the other DAG has answered. */
  public @Nullable WatchAnswer answer(int index) {
    return at(index).getAnswer();
  }

  public void open(int count) {
    DagRow head = task.run().scope.head();
    task.row()
        .setConditions(
            IntStream.range(0, count)
                .mapToObj(index -> new Condition(DagState.nextNumber(head), null))
                .toList());
  }

  public void noteAnswer(int index, WatchAnswer answer) {
    at(index).setAnswer(answer);
  }

  public void close() {
    task.row().setConditions(List.of());
    task.unflag(TaskFlag.WATCHING);
    task.timers().cancel(TaskTimer.WAIT_TIMEOUT);
  }

  private Condition at(int index) {
    return task.peek().getConditions().get(index);
  }
}

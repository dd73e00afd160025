package dev.belfry.console.query;

import dev.belfry.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether the scheduler, the workers and the console's own view are alive. */
public record Vitals(
    Supplier<@Nullable Integer> schedulers, IntSupplier percentRead, StatusQueries statuses) {
  /** There is no count of schedulers while Kafka does not answer. */
  public record Health(
      @Nullable Integer schedulers, int taskWorkers, int callbackWorkers, int historyReadPercent) {}

  public Health health() {
    List<StatusQueries.WorkerInfo> alive =
        statuses.workers().stream().filter(StatusQueries.WorkerInfo::alive).toList();
    int forTasks = (int) alive.stream().filter(worker -> worker.role().equals("tasks")).count();
    return new Health(schedulers.get(), forTasks, alive.size() - forTasks, percentRead.getAsInt());
  }

  /** Why every page may be out of date, if it may. */
  public Optional<String> doubt() {
    Integer count = schedulers.get();
    return count != null && count > 0
        ? Optional.empty()
        : Optional.of(
            (count == null ? "Kafka does not answer" : "No scheduler is running")
                + ", so no run starts and no miss is reported. What you see may be out of date.");
  }

  /**
   * Each worker that is missing, in a sentence. Workers are heard of through a scheduler, so
   * without one nothing is known of them.
   */
  public List<String> missingWorkers(Health health) {
    List<String> missing = new ArrayList<>();
    if (doubt().isPresent()) {
      return missing;
    }
    if (health.taskWorkers() == 0) {
      missing.add("No task worker is running, so no task starts.");
    } else {
      statuses.queues().stream()
          .filter(StatusQueries.QueueInfo::starves)
          .forEach(
              queue ->
                  missing.add(
                      "No task worker serves the queue "
                          + queue.name()
                          + ", which holds up "
                          + Spelling.count(queue.waitingRuns(), "run")
                          + "."));
    }
    if (health.callbackWorkers() == 0) {
      missing.add("No callback worker is running, so no alert is sent.");
    }
    return missing;
  }
}

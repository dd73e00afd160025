package dev.belfry.scheduler.streams;

import dev.belfry.client.Wrappers;
import dev.belfry.client.history.Lines;
import dev.belfry.protocol.QueueStatus;
import dev.belfry.protocol.RankCount;
import dev.belfry.protocol.Status;
import dev.belfry.scheduler.dispatch.ReadyIndex;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Publishes what is ready on a partition's queues, for {@code why} and the metrics. It looks a
 * moment after a change, so a task that finds a worker at once costs no record.
 */
final class QueueStatuses {
  private static final Duration DELAY = Duration.ofSeconds(1);

  private final int partition;
  private final ReadyIndex ready;
  private final WorkerRegistry workers;
  private final Consumer<Status> publish;
  private final Map<String, List<RankCount>> published = new HashMap<>();
  private Instant due = Instant.MAX;

  QueueStatuses(int partition, ReadyIndex ready, WorkerRegistry workers, Consumer<Status> publish) {
    this.partition = partition;
    this.ready = ready;
    this.workers = workers;
    this.publish = publish;
  }

  /** Returns when to call it again if nothing changes. */
  Instant publishIfDue(Instant now) {
    // The clock may have gone back.
    boolean isSet = !due.isAfter(now.plus(DELAY));
    if (!isSet) {
      due = queues().anyMatch(this::hasChanged) ? now.plus(DELAY) : Instant.MAX;
    } else if (!due.isAfter(now)) {
      queues().distinct().filter(this::hasChanged).toList().forEach(this::publish);
      due = Instant.MAX;
    }
    return due;
  }

  private Stream<String> queues() {
    return Stream.concat(workers.knownQueues().stream(), ready.queues().stream());
  }

  private boolean hasChanged(String queue) {
    return !ready.countsOn(queue).equals(published.get(queue));
  }

  private void publish(String queue) {
    List<RankCount> line = ready.countsOn(queue);
    published.put(queue, line);
    workers.noteQueue(queue);
    publish.accept(
        Wrappers.status(Lines.QUEUES, queue + "/" + partition, new QueueStatus(queue, line)));
  }
}

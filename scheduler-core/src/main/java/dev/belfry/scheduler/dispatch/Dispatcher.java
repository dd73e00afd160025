package dev.belfry.scheduler.dispatch;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.text.Times;
import dev.belfry.protocol.Credit;
import dev.belfry.protocol.Demand;
import dev.belfry.protocol.WorkerId;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells workers of one partition's ready tasks, and spends their credits. It stores nothing: in a
 * new term it simply tells them again.
 */
public final class Dispatcher {
  /** What is left of a larger credit goes back, so that timers get their turn. */
  private static final int MAX_GRANTS_PER_CREDIT = 200;

  private final int partition;
  private final ReadyIndex ready;
  private final Consumer<Demand> send;
  private final Map<String, KnownWorker> workers = new HashMap<>();
  private final Map<String, QueueWorkers> byQueue = new HashMap<>();
  private long term;

  public Dispatcher(int partition, ReadyIndex ready, Consumer<Demand> send) {
    this.partition = partition;
    this.ready = ready;
    this.send = send;
  }

  /**
   * Credits of any other term go back unspent. They have waited through an outage, in which their
   * workers may have died or used those slots.
   */
  public void enterTerm(long number) {
    if (number != term) {
      term = number;
      byQueue.values().forEach(QueueWorkers::forgetAll);
    }
  }

  /** A worker that takes tasks has said how many free slots it has. */
  public void heard(WorkerId id, List<String> queues, int room, Instant at) {
    KnownWorker worker = workers.get(id.getName());
    if (worker == null || !worker.id.equals(id)) {
      gone(id.getName());
      worker = new KnownWorker(id, queues, at);
      workers.put(id.getName(), worker);
      for (String queue : queues) {
        byQueue.computeIfAbsent(queue, any -> new QueueWorkers()).add(worker);
      }
    }
    worker.room = room;
    worker.seenAt = at;
    if (room > 0) {
      // Had it lost a demand, nothing else would tell it again.
      worker.queues.forEach(queue -> workersOf(queue).forget(id.getName()));
    }
  }

  /** It takes no more tasks. */
  public void gone(String name) {
    KnownWorker worker = workers.remove(name);
    for (String queue : worker == null ? Set.<String>of() : Set.copyOf(worker.queues)) {
      workersOf(queue).remove(name);
      if (workersOf(queue).isEmpty()) {
        byQueue.remove(queue);
      }
    }
  }

  /**
   * Spends what it can of a credit, and answers it, so that the rest is free again.
   *
   * @param step takes a turn's step, and passes what that says to the index
   */
  public void spend(Credit credit, Instant now, Consumer<ReadyIndex.Turn> step) {
    String queue = credit.getQueue();
    KnownWorker worker = workers.get(credit.getWorker().getName());
    if (worker == null || !worker.id.equals(credit.getWorker()) || !worker.queues.contains(queue)) {
      send.accept(demand(credit.getWorker(), queue, 0, credit.getNumber()));
      return;
    }
    int spent = 0;
    while (credit.getTerm() == term
        && spent < Math.min(credit.getSlots(), MAX_GRANTS_PER_CREDIT)
        && ready.tasksOn(queue) > 0
        && bestRank(queue) >= credit.getMinRank()) {
      step.accept(ready.takeTurn(queue, worker.id, credit.getNumber(), now));
      spent++;
    }
    worker.room = credit.getSpare() + credit.getSlots() - spent;
    if (credit.getSlots() == 0) {
      workersOf(queue).hasNoRoom(worker.id.getName());
    } else {
      int tasks =
          workersOf(queue).answered(worker.id.getName(), ready.tasksOn(queue), bestRank(queue));
      send.accept(demand(worker.id, queue, tasks, credit.getNumber()));
    }
  }

  /** Tells the workers that need to know. Returns when to call it again if nothing changes. */
  public Instant tell(Instant now) {
    Instant next = Instant.MAX;
    for (String queue : ready.queues()) {
      QueueWorkers members = byQueue.get(queue);
      if (members != null) {
        QueueWorkers.Asker asker =
            (worker, tasks) -> send.accept(demand(worker, queue, tasks, null));
        next = Times.earlier(next, members.tell(ready.tasksOn(queue), bestRank(queue), now, asker));
      }
    }
    return next;
  }

  private Demand demand(WorkerId worker, String queue, int tasks, @Nullable Long answers) {
    int dags = tasks == 0 ? 0 : ready.line(queue).dagsAtBestRank();
    return new Demand(worker, partition, term, queue, tasks, bestRank(queue), dags, answers);
  }

  private long bestRank(String queue) {
    return ready.tasksOn(queue) == 0 ? 0 : ready.line(queue).bestRank();
  }

  private QueueWorkers workersOf(String queue) {
    return requireNonNull(byQueue.get(queue));
  }
}

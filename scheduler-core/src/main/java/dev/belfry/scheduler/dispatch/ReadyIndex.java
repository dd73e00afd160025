package dev.belfry.scheduler.dispatch;

import static java.util.Objects.requireNonNull;

import dev.belfry.protocol.RankCount;
import dev.belfry.protocol.WorkerId;
import dev.belfry.scheduler.engine.Input;
import dev.belfry.scheduler.engine.state.ReadyChanges;
import dev.belfry.state.ReadyRow;
import dev.belfry.state.ReadyTasks;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of one partition that wait for a worker, by queue and rank. It has an entry for each
 * run.
 */
public final class ReadyIndex {
  private static final int MAX_LISTED_RANKS = 100;

  /** Hears of each change to a run's entry. Null means that there is none. */
  public interface Observer {
    void changed(String owner, String runKey, @Nullable ReadyRow before, @Nullable ReadyRow after);
  }

  /** The step that gives one slot to the task whose turn it is. */
  public record Turn(String owner, Input.FreeSlot slot) {}

  private final Observer observer;
  private final Map<String, Map<String, ReadyRow>> byOwner = new HashMap<>();
  private final Map<String, QueueLine> lines = new TreeMap<>();
  private long lastTurn;

  public ReadyIndex() {
    this((owner, runKey, before, after) -> {});
  }

  public ReadyIndex(Observer observer) {
    this.observer = observer;
  }

  /** Takes what a step of this DAG has said. */
  public void update(String owner, ReadyChanges changes) {
    if (changes.dropsAll()) {
      List.copyOf(byOwner.getOrDefault(owner, Map.of()).keySet())
          .forEach(runKey -> change(owner, runKey, null));
    }
    changes.byRun().forEach((runKey, entry) -> change(owner, runKey, entry));
  }

  /** Takes an entry that was stored, and tells no observer. */
  public void restore(String owner, String runKey, ReadyRow entry) {
    put(owner, runKey, entry);
  }

  /** Those that have a ready task. */
  public Set<String> queues() {
    return Collections.unmodifiableSet(lines.keySet());
  }

  public int tasksOn(String queue) {
    QueueLine line = lines.get(queue);
    return line == null ? 0 : line.tasks();
  }

  /** How many tasks wait at each rank. */
  public List<RankCount> countsOn(String queue) {
    QueueLine line = lines.get(queue);
    return line == null ? List.of() : line.counts(MAX_LISTED_RANKS);
  }

  /**
   * The queue must have a ready task. The caller must take the step, and pass on what that says.
   */
  public Turn takeTurn(String queue, WorkerId worker, long credit, Instant now) {
    // An idle DAG has no entry to restore, so the time keeps the count beyond its last turn.
    lastTurn = Math.max(lastTurn + 1, now.toEpochMilli() * 1000);
    QueueLine.Next next = line(queue).takeTurn(lastTurn);
    return new Turn(
        next.owner(), new Input.FreeSlot(worker, credit, queue, next.runKey(), lastTurn));
  }

  /** The queue must have a ready task. */
  QueueLine line(String queue) {
    return requireNonNull(lines.get(queue));
  }

  private void change(String owner, String runKey, @Nullable ReadyRow entry) {
    ReadyRow before = byOwner.getOrDefault(owner, Map.of()).get(runKey);
    if (!Objects.equals(before, entry)) {
      put(owner, runKey, entry);
      observer.changed(owner, runKey, before, entry);
    }
  }

  /** The new entry comes before the old one goes, so that its DAG keeps its place. */
  private void put(String owner, String runKey, @Nullable ReadyRow entry) {
    Map<String, ReadyRow> runs = byOwner.computeIfAbsent(owner, any -> new HashMap<>());
    ReadyRow before = entry == null ? runs.remove(runKey) : runs.put(runKey, entry);
    if (entry != null) {
      add(owner, new QueueLine.RunRef(entry.getLogicalDate(), runKey), entry.getTasks());
    }
    if (before != null) {
      remove(owner, new QueueLine.RunRef(before.getLogicalDate(), runKey), before.getTasks());
    }
    if (runs.isEmpty()) {
      byOwner.remove(owner);
    }
  }

  private void add(String owner, QueueLine.RunRef run, List<ReadyTasks> all) {
    for (ReadyTasks tasks : all) {
      lines
          .computeIfAbsent(tasks.getQueue(), any -> new QueueLine())
          .add(owner, run, tasks.getRank(), tasks.getCount(), tasks.getTurn());
      lastTurn = Math.max(lastTurn, tasks.getTurn());
    }
  }

  private void remove(String owner, QueueLine.RunRef run, List<ReadyTasks> all) {
    for (ReadyTasks tasks : all) {
      QueueLine line = line(tasks.getQueue());
      line.remove(owner, run, tasks.getRank(), tasks.getCount());
      if (line.tasks() == 0) {
        lines.remove(tasks.getQueue());
      }
    }
  }
}

package dev.belfry.scheduler.engine;

import dev.belfry.client.history.Latest;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.Cause;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.model.Plugins;
import dev.belfry.model.TaskGraph;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.scheduler.engine.state.DagStore;
import dev.belfry.scheduler.engine.state.Moment;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.scheduler.engine.state.Rows;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.VersionCache;
import dev.belfry.scheduler.simulation.MemoryRows;
import dev.belfry.scheduler.simulation.Simulator.Turn;
import dev.belfry.state.ReadyRow;
import dev.belfry.state.ReadyTasks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;

/**
 * Watches a simulation as a bystander would. What is really running and what is really set up it
 * learns from the messages alone, and never from the engine's counters.
 */
public final class Invariants {
  private record TaskId(String dag, String run, String task) {
    static TaskId of(AttemptId attempt) {
      return new TaskId(attempt.getDagId(), attempt.getRunId(), attempt.getTaskId());
    }

    TaskId sibling(String other) {
      return new TaskId(dag, run, other);
    }
  }

  /** A silent worker may be running its attempt until the lease ends. */
  private record Lease(String pool, Instant end) {}

  private final EngineSettings settings;
  private final VersionCache versions = new VersionCache(Plugins.NONE);
  private final Rows rows;
  private final Map<AttemptId, Lease> running = new HashMap<>();
  private final Map<String, Integer> poolSizes = new HashMap<>();

  /** The teardowns that are due, each with whether its setup has been reset since it started. */
  private final Map<TaskId, Boolean> standing = new HashMap<>();

  /** The tasks that events show as queued, and those that the steps have put on queues, by DAG. */
  private final Map<String, Set<TaskId>> queued = new HashMap<>();

  private final Map<String, Map<String, ReadyRow>> ready = new HashMap<>();

  private final List<String> broken = new ArrayList<>();

  public Invariants(EngineSettings settings, Rows rows) {
    this.settings = settings;
    this.rows = rows;
  }

  public Optional<String> brokenBy(Turn turn) {
    if (turn.input() instanceof Message message) {
      hear(message.body(), turn);
    }
    running.values().removeIf(lease -> !lease.end().isAfter(turn.at()));
    if (Owner.of(turn.owner()) instanceof Owner.OfDag) {
      var moment = new Moment(turn.at(), Instant.EPOCH, 0);
      DagStore after = DagStore.open(rows, MemoryRows.CODEC, turn.owner(), moment, versions);
      turn.outcome().outputs().forEach(output -> see(output, after));
      checkQueues(turn, after);
      new Wakefulness(after, rows, turn.outcome().wakeAt()).forgotten().forEach(broken::add);
    }
    return broken.stream().findFirst();
  }

  /**
   * The queues hold exactly the tasks that may start: none that was cancelled, and none is lost.
   */
  private void checkQueues(Turn turn, DagStore after) {
    Map<String, ReadyRow> entries = ready.computeIfAbsent(turn.owner(), any -> new HashMap<>());
    if (turn.outcome().ready().dropsAll()) {
      entries.clear();
    }
    entries.putAll(turn.outcome().ready().byRun());
    entries.values().removeIf(Objects::isNull);
    Set<TaskId> waiting = queued.getOrDefault(turn.owner(), Set.of());
    long listed =
        entries.values().stream()
            .flatMap(row -> row.getTasks().stream())
            .mapToInt(ReadyTasks::getCount)
            .sum();
    long mayStart =
        listed == waiting.size()
            ? listed
            : waiting.stream()
                .flatMap(id -> after.runs.task(id.run(), id.task()).stream())
                .filter(task -> !task.awaitsChange())
                .filter(
                    task ->
                        !(task.run().isStopping() || task.run().isDoomed()) || task.isTeardown())
                .count();
    require(
        listed == mayStart, () -> listed + " tasks are on queues, but " + mayStart + " may start");
  }

  private void hear(SpecificRecord body, Turn turn) {
    if (body instanceof AttemptResult result) {
      running.remove(result.getAttempt());
    } else if (body instanceof Heartbeat heartbeat) {
      Instant end = ((Message) turn.input()).sentAt().plus(settings.workerTimeout());
      heartbeat
          .getAttempts()
          .forEach(
              attempt ->
                  running.computeIfPresent(attempt, (same, lease) -> new Lease(lease.pool(), end)));
    } else if (body instanceof Command command && command.getKind() == CommandKind.SET_POOL) {
      poolSizes.merge(Owner.of(turn.owner()).name(), command.getSlots(), Math::max);
    }
  }

  private void see(SpecificRecord output, DagStore after) {
    if (output instanceof Grant grant && grant.getKind() == GrantKind.START) {
      started(grant, after);
    } else if (output instanceof TaskStateChanged task) {
      changed(task, after);
    } else if (output instanceof DagRunStateChanged run && Latest.hasEnded(run.getState())) {
      require(
          standing.keySet().stream()
              .noneMatch(id -> id.dag().equals(run.getDagId()) && id.run().equals(run.getRunId())),
          () -> run.getRunId() + " has ended with a setup up");
    }
  }

  private void started(Grant grant, DagStore after) {
    var id = TaskId.of(grant.getAttempt());
    TaskRun task =
        after.runs.withId(id.run()).orElseThrow().tasks().withId(id.task()).orElseThrow();
    TaskGraph graph = task.run().graph();
    BitSet apart = TaskGraph.only(task.index());
    for (TaskGraph.Bracket bracket : graph.brackets()) {
      if (bracket.teardown() == task.index()) {
        apart.or(bracket.between());
        apart.set(bracket.setup());
      } else if (bracket.setup() == task.index() || bracket.between().get(task.index())) {
        apart.set(bracket.teardown());
      }
    }
    for (AttemptId other : running.keySet()) {
      require(
          apart.stream()
              .noneMatch(index -> id.sibling(graph.task(index).id()).equals(TaskId.of(other))),
          () -> grant.getAttempt() + " starts beside " + other);
    }
    String pool = task.spec().pool();
    require(
        pool == null
            || running.values().stream().filter(lease -> pool.equals(lease.pool())).count()
                < poolSizes.get(pool),
        () -> grant.getAttempt() + " starts in a full pool");
    running.put(grant.getAttempt(), new Lease(pool, after.now.plusMillis(grant.getLeaseMs())));
  }

  private void changed(TaskStateChanged event, DagStore after) {
    var id = new TaskId(event.getDagId(), event.getRunId(), event.getTaskId());
    Set<TaskId> waiting = queued.computeIfAbsent(id.dag(), any -> new HashSet<>());
    if (event.getState() == TaskState.QUEUED) {
      waiting.add(id);
    } else {
      waiting.remove(id);
    }
    TaskRun task = after.runs.withId(id.run()).orElseThrow().tasks().withId(id.task()).orElse(null);
    if (task == null) {
      return;
    }
    for (TaskGraph.Bracket bracket : task.run().graph().bracketsFrom(task.index())) {
      TaskId teardown = id.sibling(task.run().tasks().at(bracket.teardown()).id());
      if (event.getState() == TaskState.RUNNING) {
        require(
            !Boolean.TRUE.equals(standing.put(teardown, false)),
            () -> id + " sets up again before " + teardown.task());
      } else if (event.getState() == TaskState.PENDING) {
        standing.replace(teardown, true);
      }
    }
    boolean ranOrWasMarked =
        event.getPreviousState() == TaskState.RUNNING || event.getCause() == Cause.OPERATOR;
    if (ranOrWasMarked
        && EnumSet.of(TaskState.SUCCESS, TaskState.FAILED, TaskState.SKIPPED)
            .contains(event.getState())) {
      standing.remove(id);
    }
  }

  private void require(boolean holds, Supplier<String> otherwise) {
    if (!holds) {
      broken.add(otherwise.get());
    }
  }
}

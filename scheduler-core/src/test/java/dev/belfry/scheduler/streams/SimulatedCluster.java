package dev.belfry.scheduler.streams;

import dev.belfry.client.CommandClient;
import dev.belfry.client.Topic;
import dev.belfry.client.Wrappers;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.model.Plugins;
import dev.belfry.model.text.Times;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.Demand;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.Marker;
import dev.belfry.protocol.Publication;
import dev.belfry.protocol.WorkerId;
import dev.belfry.scheduler.engine.EngineSettings;
import dev.belfry.scheduler.simulation.MemoryRows;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;

/**
 * Real partitions, and workers that decide as real ones do, joined by topics that lag at random.
 */
final class SimulatedCluster {
  static final Duration WORKER_TIMEOUT = Duration.ofMinutes(1);
  private static final long START = Instant.parse("2026-03-02T00:00:00Z").toEpochMilli();

  final Timeline timeline = new Timeline();
  final Random random;
  final List<SimulatedWorker> workers = new ArrayList<>();

  /** What the partitions have put out, and what they have been sent by workers. */
  final List<SpecificRecord> written = new ArrayList<>();

  final List<SpecificRecord> reported = new ArrayList<>();

  /** The attempts that have really started, in order. */
  final List<AttemptId> started = new ArrayList<>();

  ToLongFunction<AttemptId> takesMillis = attempt -> 1000;
  int maxLagMillis = 10;

  /**
   * How many tasks the events show as queued, by queue. A task's id begins with its queue's name.
   */
  final Map<String, Integer> queued = new HashMap<>();

  private final List<Host> hosts = new ArrayList<>();
  private final SteadyTime time =
      new SteadyTime(
          () -> START + timeline.now(), timeline::now, () -> OptionalLong.of(timeline.now()));

  SimulatedCluster(long seed, int partitions) {
    random = new Random(seed);
    IntStream.range(0, partitions).forEach(number -> hosts.add(new Host(number)));
    hosts.forEach(Host::start);
  }

  int partitions() {
    return hosts.size();
  }

  Instant now() {
    return time.read().wall();
  }

  long lag() {
    return 1L + random.nextInt(maxLagMillis);
  }

  SimulatedWorker addWorker(int slots, String... queues) {
    var worker = new SimulatedWorker(this, "w" + workers.size(), slots, List.of(queues));
    workers.add(worker);
    return worker;
  }

  /** Its tasks are named after their queue, as in {@code default-1}, and each gets these keys. */
  void publish(String dagId, String keys, int tasks, String queue, IntFunction<String> taskKeys) {
    String all =
        IntStream.range(0, tasks)
            .mapToObj(
                number ->
                    "%s-%d: {shell: work, queue: %s%s}"
                        .formatted(queue, number, queue, taskKeys.apply(number)))
            .collect(Collectors.joining(", "));
    String document =
        "{dag_id: %s, max_active_tasks: 10000, %s tasks: {%s}}".formatted(dagId, keys, all);
    send(dagId, Publication.newBuilder().setDocument(document).build());
  }

  void command(CommandKind kind, String dagId, String runId) {
    Command command = CommandClient.command(kind, dagId);
    command.setRunId(runId);
    send(dagId, command);
  }

  void report(int partition, SpecificRecord body) {
    reported.add(body);
    hosts.get(partition).deliver("reports", Wrappers.report(body));
  }

  /** The partition's scheduler does nothing for a while, and then goes on or is replaced. */
  void interrupt(int partition, Duration length, boolean isKilled) {
    Host host = hosts.get(partition);
    if (!host.isDown) {
      host.setDown(true);
      timeline.after(
          length.toMillis(),
          () -> {
            if (isKilled) {
              host.start();
            }
            host.setDown(false);
          });
    }
  }

  boolean isAnyDown() {
    return hosts.stream().anyMatch(host -> host.isDown);
  }

  <T> List<T> all(Class<T> type) {
    return written.stream().filter(type::isInstance).map(type::cast).toList();
  }

  void close() {
    hosts.forEach(host -> host.partition.close());
  }

  private void send(String owner, SpecificRecord body) {
    hosts
        .get(Topic.partitionOf(owner, partitions()))
        .deliver("inbox", Wrappers.envelope(owner, now(), body));
  }

  private void route(SpecificRecord output) {
    written.add(output);
    if (output instanceof Grant grant) {
      workerNamed(grant.getWorker()).deliver(grant);
    } else if (output instanceof Demand demand) {
      workerNamed(demand.getWorker()).deliver(demand);
    } else if (output instanceof TaskStateChanged task) {
      int change =
          (task.getState() == TaskState.QUEUED ? 1 : 0)
              - (task.getPreviousState() == TaskState.QUEUED ? 1 : 0);
      queued.merge(task.getTaskId().split("-", -1)[0], change, Integer::sum);
    }
  }

  private SimulatedWorker workerNamed(WorkerId id) {
    return workers.get(Integer.parseInt(id.getName().substring(1)));
  }

  /** One partition, on a thread of its own. */
  private final class Host implements Outlet {
    private final int number;
    private final PartitionRows rows = new RowsByBytes();
    private final Timeline.Channel input = timeline.new Channel();
    private Partition partition;
    private ThisThread thread;
    private Instant ringsAt = Instant.MAX;
    private long offset;
    private boolean isDown;

    Host(int number) {
      this.number = number;
      timeline.every(
          500,
          () -> {
            if (!isDown) {
              thread.stalls().noteAlive();
            }
          });
    }

    void start() {
      if (partition != null) {
        partition.close();
      }
      var settings =
          new EngineSettings(WORKER_TIMEOUT, Duration.ofDays(30), null, false, true, Plugins.NONE);
      thread = new ThisThread(new Pace(time::milliseconds), new StallDetector(time::milliseconds));
      partition = new Partition(number, rows, MemoryRows.CODEC, settings, time, thread, this);
      ringsAt = Instant.MAX;
      partition.start();
    }

    void setDown(boolean down) {
      isDown = down;
      input.hold(down);
    }

    void deliver(String topic, SpecificRecord wrapper) {
      Instant writtenAt = now();
      input.send(
          lag(), () -> partition.receive(topic, offset++, writtenAt, () -> Optional.of(wrapper)));
    }

    @Override
    public boolean owns(String owner) {
      return Topic.partitionOf(owner, partitions()) == number;
    }

    @Override
    public Runnable prepare(String owner, List<SpecificRecord> outputs) {
      return () -> outputs.forEach(SimulatedCluster.this::route);
    }

    @Override
    public void sendMarker(SpecificRecord marker) {
      boolean isProbe = marker instanceof Marker;
      deliver(
          isProbe ? "inbox" : "reports", isProbe ? Wrappers.envelope("", now(), marker) : marker);
    }

    @Override
    public void tickBy(Instant at) {
      if (at.isBefore(ringsAt)) {
        ringsAt = at;
        long delay = Math.max(1, Duration.between(now(), Times.later(now(), at)).toMillis());
        timeline.after(delay, () -> input.send(0, () -> ring(at)));
      }
    }

    private void ring(Instant at) {
      if (at.equals(ringsAt)) {
        ringsAt = Instant.MAX;
        partition.tick();
      }
    }

    @Override
    public void requestCommit() {}
  }
}

package dev.belfry.it.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.client.Cluster;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.harness.Brokers;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.scheduler.streams.RowTypes;
import dev.belfry.schemas.AvroJson;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The processes of an installation, and the ways in which they are harmed. */
final class Fleet {
  enum Kind {
    BROKER,
    REGISTRY,
    SCHEDULER,
    TASK_WORKER,
    CALLBACK_WORKER
  }

  enum Harm {
    KILL,
    FREEZE,
    STOP,
    KILL_AND_WIPE
  }

  /**
   * @param process as the tasks that it ran know it
   * @param worker as events name it
   */
  record Fault(Kind kind, Harm harm, String process, String worker, Instant from, Instant to) {}

  /** What docs/deployment.md asks of brokers for a quick failover. */
  private static final Map<String, String> BROKER_SETTINGS =
      Map.of(
          "transaction.abort.timed.out.transaction.cleanup.interval.ms",
          "1000",
          "group.initial.rebalance.delay.ms",
          "0");

  private record Seat(Kind kind, int number) {
    String role() {
      return AvroJson.word(kind).replace('_', '-');
    }

    String name() {
      return role() + "-" + number;
    }
  }

  final List<Fault> faults = new ArrayList<>();
  private final Installation belfry;
  private final Brokers brokers;
  private final List<Seat> seats = new ArrayList<>();
  private final Map<Seat, Program> programs = new HashMap<>();
  private final Map<Seat, Integer> starts = new HashMap<>();

  Fleet(Installation belfry, Brokers brokers, Map<Kind, Integer> counts) {
    this.belfry = belfry;
    this.brokers = brokers;
    belfry.connect(brokers.connection());
    belfry.environment.put("BELFRY_WORKER_TIMEOUT", "1m");
    new TreeMap<>(counts)
        .forEach(
            (kind, count) ->
                IntStream.range(0, count).forEach(number -> seats.add(new Seat(kind, number))));
    for (boolean isBroker : List.of(true, false)) {
      List<Seat> together =
          seats.stream().filter(seat -> (seat.kind() == Kind.BROKER) == isBroker).toList();
      together.forEach(this::start);
      together.forEach(this::awaitReady);
    }
  }

  /** Enough of each kind that one can be spared. */
  static Fleet redundant(Installation belfry) {
    return new Fleet(
        belfry,
        new Brokers(belfry, 3, BROKER_SETTINGS),
        Map.of(
            Kind.BROKER, 3,
            Kind.REGISTRY, 1,
            Kind.SCHEDULER, 2,
            Kind.TASK_WORKER, 3,
            Kind.CALLBACK_WORKER, 2));
  }

  private void awaitReady(Seat seat) {
    programs.get(seat).printed(seat.kind() == Kind.BROKER ? brokers.readyLine() : "is ready");
  }

  private void start(Seat seat) {
    belfry.environment.put("PROCESS", seat.name() + "." + starts.merge(seat, 1, Integer::sum));
    programs.put(
        seat,
        switch (seat.kind()) {
          case BROKER -> brokers.startNode(seat.number());
          case REGISTRY -> brokers.startRegistry();
          default -> belfry.start(seat.role(), "--state-dir", seat.name());
        });
  }

  /** Returns once the victim is back. Others may still be recovering. */
  Fault harm(Kind kind, Harm harm, Random random) throws IOException {
    List<Seat> candidates = seats.stream().filter(seat -> seat.kind() == kind).toList();
    Seat drawn = candidates.get(random.nextInt(candidates.size()));
    Seat seat = kind == Kind.TASK_WORKER ? busyWorker().orElse(drawn) : drawn;
    // Up to a little over the time after which Kafka gives up on a broker or a member.
    Duration away =
        Duration.ofMillis(
            kind == Kind.SCHEDULER && harm == Harm.KILL
                ? 11_000
                : 500 + random.nextInt(harm == Harm.FREEZE ? 12_000 : 4000));
    Program victim = programs.get(seat);
    String process = seat.name() + "." + starts.get(seat);
    String worker =
        Program.read(belfry.folder.resolve(seat.name()).resolve(seat.role() + "-1/name"));
    assertAllAlive();
    if (kind == Kind.BROKER) {
      awaitReplicas();
    }

    Instant from = Instant.now();
    switch (harm) {
      case FREEZE -> victim.signal("STOP");
      case STOP -> victim.terminate();
      default -> victim.close();
    }
    if (harm == Harm.KILL_AND_WIPE) {
      org.apache.commons.io.FileUtils.deleteDirectory(belfry.folder.resolve(seat.name()).toFile());
    }
    Threads.pause(away);
    if (harm == Harm.FREEZE) {
      victim.signal("CONT");
    } else {
      start(seat);
      awaitReady(seat);
    }
    faults.add(new Fault(kind, harm, process, worker, from, Instant.now()));
    return faults.get(faults.size() - 1);
  }

  /** The one that began a long task last, since harm to an idle worker proves little. */
  private Optional<Seat> busyWorker() {
    return belfry.lines("effects").stream()
        .filter(line -> line.startsWith("start slow_a/"))
        .reduce((earlier, later) -> later)
        .map(Evidence.Effect::parse)
        .flatMap(
            start ->
                seats.stream().filter(seat -> start.process().startsWith(seat.name())).findFirst());
  }

  /** Nothing restarts a process that ends by itself. */
  void assertAllAlive() {
    programs.forEach(
        (seat, program) ->
            assertThat(program.isAlive())
                .as(() -> seat.name() + " ended: " + program.err())
                .isTrue());
  }

  /** Three brokers can spare one at a time. */
  private void awaitReplicas() {
    try (Admin admin = belfry.cluster().admin()) {
      await()
          .atMost(Program.TIMEOUT)
          .ignoreExceptions()
          .until(
              () ->
                  admin
                      .describeTopics(
                          admin
                              .listTopics(new ListTopicsOptions().listInternal(true))
                              .names()
                              .get())
                      .allTopicNames()
                      .get()
                      .values()
                      .stream()
                      .flatMap(topic -> topic.partitions().stream())
                      .allMatch(partition -> partition.isr().size() == 3));
    }
  }

  /**
   * To each partition of every topic that a role takes input from: noise, noise under a real
   * schema's id, nothing, and too much.
   */
  void feedGarbage(Random random) {
    Cluster cluster = belfry.cluster();
    Map<String, String> subjects =
        new TreeMap<>(Map.of(cluster.name(Topic.DAGS), cluster.name("commands-value")));
    Stream.of(
            Topic.COMMANDS,
            Topic.PROBES,
            Topic.INBOX,
            Topic.REPORTS,
            Topic.DISPATCH,
            Topic.CALLBACK_RETRIES)
        .map(cluster::name)
        .forEach(topic -> subjects.put(topic, topic + "-value"));
    try (Producer<String, byte[]> producer = cluster.producer()) {
      subjects.forEach(
          (topic, subject) ->
              producer
                  .partitionsFor(topic)
                  .forEach(
                      partition -> {
                        for (int size :
                            new int[] {
                              -1, 0, 3, 40, 41, 400, 401, partition.partition() == 0 ? 1_500_001 : 5
                            }) {
                          byte[] value = size < 0 ? null : new byte[size];
                          if (value != null) {
                            random.nextBytes(value);
                          }
                          if (size >= 5 && size % 2 == 1) {
                            ByteBuffer.wrap(value)
                                .put((byte) 0)
                                .putInt(
                                    cluster
                                        .wire()
                                        .idOf(
                                            subject,
                                            cluster.subjects(RowTypes.TYPES).get(subject)));
                          }
                          var unused =
                              producer.send(
                                  new ProducerRecord<>(
                                      topic,
                                      partition.partition(),
                                      size % 3 == 0 ? null : "garbage",
                                      value));
                        }
                      }));
    }
  }
}

package dev.belfry.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Cluster;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.events.RunState;
import dev.belfry.harness.Installation;
import dev.belfry.schemas.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * What many runs at once would take if deciding and encoding cost nothing. Streams only writes each
 * run's events and rows, which were prepared beforehand, and {@code up} reads them as usual.
 */
final class BareBurst {
  private static final int ROWS_OF_A_RUN = 6;
  private static final int ROW_BYTES = 60;
  private static final int RUNS_PER_INPUT = 100;

  private final Cluster cluster;

  /** Those of one real run. */
  private final List<Event> events;

  private final List<List<ProducerRecord<String, byte[]>>> prepared = new CopyOnWriteArrayList<>();
  private final AtomicInteger round = new AtomicInteger();

  private BareBurst(Installation belfry) {
    belfry.up("--quiet");
    belfry.publish("model", BelfryContender.tasks(1, task -> BulkWork.NOOP));
    belfry.trigger("model", "model");
    belfry.awaitRun("model", "model", RunState.SUCCESS);
    cluster = belfry.cluster();
    events =
        belfry.events("model").stream().filter(event -> event.record().hasField("run_id")).toList();
  }

  static void measure(Installation belfry, Figures.Column figures) {
    var bare = new BareBurst(belfry);
    BareStreams.createTopics(bare.cluster, "due");
    var topology =
        new Topology()
            .addSource("due", "due")
            .addProcessor("write", () -> bare.new Write(), "due")
            .addStateStore(BareStreams.store(), "write");
    Stream.of(Topic.DAG_RUN_EVENTS, Topic.TASK_EVENTS)
        .map(bare.cluster::name)
        .forEach(topic -> topology.addSink(topic, topic, "write"));
    try (KafkaStreams streams =
            BareStreams.start(
                belfry,
                topology,
                Map.of(
                    "commit.interval.ms",
                    200,
                    "producer.linger.ms",
                    100,
                    "producer.batch.size",
                    131_072));
        Producer<String, byte[]> producer = bare.cluster.producer()) {
      figures.put(Bursts.TIME, Figures.warmMedian(3, () -> bare.burst(producer)));
      assertThat(streams.state()).isEqualTo(KafkaStreams.State.RUNNING);
    }
  }

  private double burst(Producer<String, byte[]> producer) {
    round.incrementAndGet();
    prepared.clear();
    prepared.addAll(
        IntStream.range(0, Bursts.SIZE).mapToObj(dag -> eventsOf("burst" + dag)).toList());
    // Lets the console catch up.
    Threads.pause(Duration.ofSeconds(5));
    return Watcher.secondsUntilSuccess(
        cluster,
        Bursts.SIZE,
        () -> {
          Instant due = Instant.now();
          for (int first = 0; first < Bursts.SIZE; first += RUNS_PER_INPUT) {
            var unused =
                producer.send(new ProducerRecord<>("due", Integer.toString(first), new byte[0]));
          }
          return due;
        });
  }

  private List<ProducerRecord<String, byte[]>> eventsOf(String dag) {
    List<ProducerRecord<String, byte[]>> records = new ArrayList<>();
    for (Event event : events) {
      event.record().put("dag_id", dag);
      event.record().put("run_id", "run" + round.get());
      event.record().put("sequence", (long) round.get() * events.size() + records.size());
      records.add(cluster.record(dag, event.record()));
    }
    return records;
  }

  private final class Write extends ContextualProcessor<String, byte[], String, byte[]> {
    @Override
    public void process(Record<String, byte[]> due) {
      KeyValueStore<String, byte[]> rows = context().getStateStore(BareStreams.STORE);
      int first = Integer.parseInt(due.key());
      for (List<ProducerRecord<String, byte[]>> run :
          prepared.subList(first, first + RUNS_PER_INPUT)) {
        run.forEach(
            event ->
                context()
                    .forward(due.withKey(event.key()).withValue(event.value()), event.topic()));
        for (int row = 0; row < ROWS_OF_A_RUN; row++) {
          rows.put(run.get(0).key() + "/" + round.get() + "/" + row, new byte[ROW_BYTES]);
        }
      }
    }
  }
}

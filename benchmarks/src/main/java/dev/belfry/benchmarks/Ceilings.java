package dev.belfry.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.client.Cluster;
import dev.belfry.client.Threads;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.processor.api.ContextualFixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.state.KeyValueStore;

/** What the machine can do with no scheduler in the way. */
final class Ceilings {
  static final String PROCESSES = "process-ceiling";

  private static final int CHAINS = 2000;
  private static final Duration WINDOW = Duration.ofSeconds(10);

  private static final Duration WARM_UP = Duration.ofSeconds(20);

  private Ceilings() {}

  static void bash(String command) {
    try {
      assertThat(new ProcessBuilder("bash", "-c", command).start().waitFor()).isZero();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A JVM that only starts {@code bash -c true}. */
  static double processRate() {
    return rateOf(
        2 * Runtime.getRuntime().availableProcessors(),
        () -> {
          bash("true");
          return 1;
        });
  }

  /**
   * On the embedded broker, Streams takes a report, counts it in a store, and writes an event and
   * the next task, exactly once. A plain consumer answers each task with a report.
   */
  static void bareLoop(Installation installation, Figures.Column figures) {
    installation.up("--quiet", "--without", "scheduler,task-worker,callback-worker,console");
    Cluster cluster = installation.cluster();
    BareStreams.createTopics(cluster, "reports", "tasks", "events");
    var builder = new StreamsBuilder();
    var counted =
        builder.addStateStore(BareStreams.store()).stream(
                "reports", Consumed.with(Serdes.String(), Serdes.ByteArray()))
            .processValues(Counter::new, BareStreams.STORE);
    Stream.of("tasks", "events").forEach(topic -> counted.to(topic));
    try (var streams =
            BareStreams.start(
                installation,
                builder.build(),
                Map.of("commit.interval.ms", 50, "producer.linger.ms", 5));
        Producer<String, byte[]> producer = cluster.producer();
        KafkaConsumer<String, byte[]> worker = cluster.reader()) {
      await().atMost(Program.TIMEOUT).until(() -> streams.state() == KafkaStreams.State.RUNNING);
      worker.assign(
          IntStream.range(0, BareStreams.PARTITIONS)
              .mapToObj(partition -> new TopicPartition("tasks", partition))
              .toList());
      Consumer<String> report =
          chain -> {
            var unused = producer.send(new ProducerRecord<>("reports", chain, new byte[100]));
          };
      IntStream.range(0, CHAINS).forEach(chain -> report.accept("chain" + chain));
      figures.put(
          BulkWork.NOOP_RATE,
          rateOf(
              1,
              () -> {
                ConsumerRecords<String, byte[]> tasks = worker.poll(Duration.ofMillis(100));
                tasks.forEach(task -> report.accept(task.key()));
                return tasks.count();
              }));
    }
  }

  private static final class Counter extends ContextualFixedKeyProcessor<String, byte[], byte[]> {
    @Override
    public void process(FixedKeyRecord<String, byte[]> report) {
      KeyValueStore<String, byte[]> counts = context().getStateStore(BareStreams.STORE);
      byte[] count = counts.get(report.key());
      counts.put(
          report.key(),
          ByteBuffer.allocate(Long.BYTES)
              .putLong(count == null ? 1 : ByteBuffer.wrap(count).getLong() + 1)
              .array());
      context().forward(report);
    }
  }

  /** Repeats the work, and counts what it says it did in one window after the warm-up. */
  private static double rateOf(int threads, IntSupplier work) {
    Instant warm = Instant.now().plus(WARM_UP);
    var done = new LongAdder();
    Stream.generate(
            () ->
                Threads.start(
                    "ceiling",
                    () -> {
                      for (Instant now = Instant.now();
                          now.isBefore(warm.plus(WINDOW));
                          now = Instant.now()) {
                        done.add(work.getAsInt() * (now.isAfter(warm) ? 1L : 0L));
                      }
                    }))
        .limit(threads)
        .toList()
        .forEach(CompletableFuture::join);
    return done.doubleValue() / WINDOW.toSeconds();
  }
}

package dev.belfry.benchmarks;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.harness.Installation;
import dev.belfry.schemas.Cluster;
import dev.belfry.schemas.Threads;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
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
import org.apache.kafka.streams.state.Stores;

/** What the machine can do with no scheduler in the way. */
final class Ceilings {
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
  static void processes(Installation installation, Figures.Column figures) {
    figures.put(
        SharedWork.SHELL_RATE,
        rateOf(
            2 * Runtime.getRuntime().availableProcessors(),
            () -> {
              bash("true");
              return 1;
            }));
  }

  /**
   * On the embedded broker, Streams takes a report, counts it in a store, and writes an event and
   * the next task, exactly once. A plain consumer answers each task with a report.
   */
  static void bareLoop(Installation installation, Figures.Column figures) {
    installation.up("--quiet", "--without", "scheduler,task-worker,callback-worker,console");
    Cluster cluster = installation.cluster();
    try (Admin admin = cluster.admin()) {
      cluster.await(
          admin
              .createTopics(
                  Stream.of("reports", "tasks", "events")
                      .map(name -> new NewTopic(name, 4, (short) 1))
                      .toList())
              .all());
    }
    var builder = new StreamsBuilder();
    var counted =
        builder
            .addStateStore(
                Stores.keyValueStoreBuilder(
                    Stores.persistentKeyValueStore("counts"), Serdes.String(), Serdes.Long()))
            .stream("reports", Consumed.with(Serdes.String(), Serdes.ByteArray()))
            .processValues(Counter::new, "counts");
    Stream.of("tasks", "events").forEach(topic -> counted.to(topic));
    var settings = new Properties();
    settings.putAll(cluster.config().forKafka());
    settings.remove("topic.partitions");
    settings.putAll(
        Map.of(
            "application.id",
            "loop",
            "processing.guarantee",
            "exactly_once_v2",
            "commit.interval.ms",
            50,
            "poll.ms",
            5,
            "retry.backoff.ms",
            5,
            "producer.linger.ms",
            5,
            "state.dir",
            installation.folder.resolve("state").toString(),
            "default.key.serde",
            Serdes.StringSerde.class,
            "default.value.serde",
            Serdes.ByteArraySerde.class));
    try (var streams = new KafkaStreams(builder.build(), settings);
        Producer<String, byte[]> producer = cluster.producer();
        KafkaConsumer<String, byte[]> worker = cluster.reader()) {
      streams.start();
      worker.assign(
          IntStream.range(0, 4)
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
      KeyValueStore<String, Long> counts = context().getStateStore("counts");
      counts.put(report.key(), requireNonNullElse(counts.get(report.key()), 0L) + 1);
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

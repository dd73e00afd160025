package dev.belfry.console.store;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicSetup;
import dev.belfry.schemas.BelfryException;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the topics into the database. Its offsets commit with its rows, so a crash neither loses
 * nor repeats.
 */
public final class Projector implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Projector.class);
  private static final int BATCH = 5000;
  private static final Duration SWEEP_EVERY = Duration.ofMinutes(1);

  /** Once it has caught up, this much time's records share a commit. */
  private static final Duration GATHER = Duration.ofMillis(250);

  private static final List<Topic> TOPICS =
      Stream.concat(Topic.events().stream(), Stream.of(Topic.STATUS, Topic.DEFINITIONS, Topic.LOGS))
          .toList();

  record StoredOffset(String topic, int part, long next) {}

  private final Cluster cluster;
  private final Database database;
  private final Definitions definitions;
  private final TopicSetup.Options retention;

  private final CompletableFuture<Void> opened = new CompletableFuture<>();
  private volatile CompletableFuture<Void> reading = CompletableFuture.completedFuture(null);
  private volatile int percentRead;
  private volatile boolean closing;

  public Projector(
      Cluster cluster, Database database, Definitions definitions, TopicSetup.Options retention) {
    this.cluster = cluster;
    this.database = database;
    this.definitions = definitions;
    this.retention = retention;
  }

  /** The result fails if it cannot go on. */
  public CompletableFuture<Void> start() {
    reading =
        Threads.start(
            "projector",
            () -> {
              cluster.awaitTopics(TOPICS);
              while (!closing) {
                followUntilDeleted();
              }
            });
    return reading;
  }

  /** Completes once the database can be queried. */
  public CompletableFuture<Void> opened() {
    return opened;
  }

  /** How much of the history that there was at the start has been read. */
  public int percentRead() {
    return percentRead;
  }

  private void followUntilDeleted() {
    percentRead = 0;
    KafkaConsumer<String, byte[]> consumer =
        cluster.consumer(Map.of("max.poll.records", BATCH, "fetch.max.wait.ms", 5000), Map.of());
    try (var writer = new Writer(database.openToWrite(cluster.retryUntilAvailable(this::origin)))) {
      consumer.assign(
          TOPICS.stream().flatMap(topic -> cluster.partitions(consumer, topic).stream()).toList());
      var tables = new Tables(cluster, database, writer);
      database
          .list(StoredOffset.class, "select * from offsets")
          .forEach(
              offset ->
                  consumer.seek(new TopicPartition(offset.topic(), offset.part()), offset.next()));
      opened.complete(null);
      follow(consumer, writer, tables);
    } catch (RetriableException e) {
      LOG.warn("Waiting, because {}", cluster.explain(e).getMessage());
    } catch (IOException | SQLException e) {
      throw new BelfryException(
          "the console cannot write its database: " + BelfryException.describe(e), e);
    } finally {
      // There is nothing to commit, and a fetch is in flight.
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private void follow(KafkaConsumer<String, byte[]> consumer, Writer writer, Tables tables)
      throws SQLException {
    Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
    LongSupplier left =
        () ->
            ends.entrySet().stream()
                .mapToLong(end -> Math.max(0, end.getValue() - consumer.position(end.getKey())))
                .sum();
    long total = left.getAsLong();
    var fold = new Fold(writer, definitions);
    long nextSweep = System.nanoTime();

    while (!closing && database.exists() && tables.areCurrent(consumer)) {
      if (percentRead < 100) {
        percentRead = total == 0 ? 100 : (int) (100 * (total - left.getAsLong()) / total);
      }
      ConsumerRecords<String, byte[]> records = consumer.poll(Duration.ofMillis(250));

      for (ConsumerRecord<String, byte[]> record : records) {
        apply(record, fold);
      }
      fold.flush();
      for (Map.Entry<TopicPartition, OffsetAndMetadata> next : records.nextOffsets().entrySet()) {
        writer.run(
            "replace into offsets values (?, ?, ?)",
            next.getKey().topic(),
            next.getKey().partition(),
            next.getValue().offset());
      }
      if (System.nanoTime() - nextSweep >= 0) {
        nextSweep = System.nanoTime() + SWEEP_EVERY.toNanos();
        new Sweep(writer, retention.logRetention(), retention.eventRetention()).run(Instant.now());
      }
      writer.commit();
      if (!records.isEmpty() && records.count() < BATCH && percentRead == 100) {
        Threads.pause(GATHER);
      }
    }
  }

  private void apply(ConsumerRecord<String, byte[]> record, Fold fold) throws SQLException {
    Topic topic = cluster.topicNamed(record.topic());
    SpecificRecordBase value =
        record.value() == null ? null : cluster.decodeOrSkip(record, topic.type()).orElse(null);
    fold.apply(topic, record.key(), value, record.value(), record.timestamp());
  }

  /** Tells these topics from others of the same name. */
  private String origin() {
    String topic = cluster.name(Topic.DAG_EVENTS);
    try (Admin admin = cluster.admin()) {
      return requireNonNull(
              cluster.await(admin.describeTopics(List.of(topic)).allTopicNames()).get(topic))
          .topicId()
          .toString();
    }
  }

  @Override
  public void close() {
    closing = true;
    Threads.awaitEnd(reading, Duration.ofSeconds(10));
  }
}

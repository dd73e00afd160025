package dev.belfry.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import dev.belfry.client.TopicReader;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The registry's subjects, schemas and compatibility levels, kept as a log in a topic. Nothing is
 * ever deleted.
 */
final class SchemaStore implements AutoCloseable {
  /** The subject whose level applies to all that have none. */
  static final String GLOBAL = "";

  private static final Pattern LEVEL =
      Pattern.compile("NONE|(BACKWARD|FORWARD|FULL)(_TRANSITIVE)?");

  record Version(String subject, int version, int id, String schema) {
    /** As Confluent derives it: the MD5 of the text, with no version bits. */
    UUID guid() {
      try {
        ByteBuffer digest =
            ByteBuffer.wrap(MessageDigest.getInstance("MD5").digest(schema.getBytes(UTF_8)));
        return new UUID(digest.getLong(), digest.getLong());
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private final Cluster cluster;
  private final String topic;
  private final Producer<String, byte[]> producer;
  private final SortedMap<String, List<Version>> subjects = new TreeMap<>();
  private final Map<String, Integer> ids = new HashMap<>();
  private final Map<String, String> levels = new HashMap<>(Map.of(GLOBAL, "BACKWARD"));

  SchemaStore(Cluster cluster) {
    this.cluster = cluster;
    this.topic = "_belfry-schemas";
    try (Admin admin = cluster.admin()) {
      if (cluster.await(admin.listTopics().names()).contains(topic)) {
        load();
      } else {
        cluster.await(
            admin
                .createTopics(
                    List.of(
                        new NewTopic(topic, Optional.of(1), Optional.empty())
                            .configs(Map.of("retention.ms", "-1"))))
                .all());
      }
    }
    this.producer = cluster.producer();
  }

  private void load() {
    try (KafkaConsumer<String, byte[]> consumer = cluster.reader()) {
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      TopicReader.readToEnd(
          consumer, record -> apply(Json.readObject(new String(record.value(), UTF_8))));
    }
  }

  synchronized List<Version> all() {
    return subjects.values().stream().flatMap(List::stream).toList();
  }

  synchronized List<Version> versions(String subject) {
    return List.copyOf(
        Optional.ofNullable(subjects.get(subject))
            .orElseThrow(() -> new RegistryError(40401, "Subject '" + subject + "' not found.")));
  }

  synchronized Optional<Version> find(String subject, String schema) {
    String text = parse(schema).toString();
    return subjects.getOrDefault(subject, List.of()).stream()
        .filter(version -> version.schema().equals(text))
        .findFirst();
  }

  synchronized Version register(String subject, String schema) {
    if (find(subject, schema).isEmpty()) {
      List<String> conflicts = conflicts(subject, schema, null);
      if (!conflicts.isEmpty()) {
        throw new RegistryError(
            409,
            "The schema is incompatible with an earlier one of '"
                + subject
                + "': "
                + String.join("; ", conflicts));
      }
      append(Map.of("subject", subject, "schema", parse(schema).toString()));
    }
    return find(subject, schema).orElseThrow();
  }

  /** Against one version, or for null those that the subject's level names. */
  synchronized List<String> conflicts(String subject, String schema, @Nullable Version only) {
    String level = level(subject).or(() -> level(GLOBAL)).orElseThrow();
    List<Version> earlier =
        only != null ? List.of(only) : subjects.getOrDefault(subject, List.of());
    Schema proposed = parse(schema);
    List<String> conflicts = new ArrayList<>();
    for (Version version :
        earlier.subList(
            level.endsWith("_TRANSITIVE") ? 0 : Math.max(0, earlier.size() - 1), earlier.size())) {
      if (level.matches("(BACKWARD|FULL).*")) {
        conflicts.addAll(conflicts(proposed, parse(version.schema())));
      }
      if (level.matches("(FORWARD|FULL).*")) {
        conflicts.addAll(conflicts(parse(version.schema()), proposed));
      }
    }
    return conflicts;
  }

  synchronized Optional<String> level(String subject) {
    return Optional.ofNullable(levels.get(subject));
  }

  synchronized void setLevel(String subject, String level) {
    if (!LEVEL.matcher(level).matches()) {
      throw new RegistryError(42203, "'" + level + "' is no compatibility level.");
    }
    append(Map.of("subject", subject, "level", level));
  }

  private static List<String> conflicts(Schema reader, Schema writer) {
    return SchemaCompatibility.checkReaderWriterCompatibility(reader, writer)
        .getResult()
        .getIncompatibilities()
        .stream()
        .map(
            conflict ->
                conflict.getType() + " at " + conflict.getLocation() + ": " + conflict.getMessage())
        .toList();
  }

  private static Schema parse(String schema) {
    try {
      return new Schema.Parser().parse(schema);
    } catch (RuntimeException e) {
      throw new RegistryError(42201, "Invalid schema: " + BelfryException.describe(e));
    }
  }

  private void append(Map<String, @Nullable Object> entry) {
    cluster.await(producer.send(new ProducerRecord<>(topic, Json.write(entry).getBytes(UTF_8))));
    apply(entry);
  }

  private void apply(Map<String, @Nullable Object> entry) {
    String subject = String.valueOf(entry.get("subject"));
    if (entry.get("schema") instanceof String schema) {
      ids.putIfAbsent(schema, ids.size() + 1);
      List<Version> versions = subjects.computeIfAbsent(subject, key -> new ArrayList<>());
      versions.add(
          new Version(subject, versions.size() + 1, requireNonNull(ids.get(schema)), schema));
    } else {
      levels.put(subject, String.valueOf(entry.get("level")));
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ofSeconds(2));
  }
}

package dev.belfry.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.protocol.Status;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.registry.RegistryClient;
import dev.belfry.schemas.registry.RegistryRefusalException;
import dev.belfry.schemas.registry.RegistryUnavailableException;
import dev.belfry.schemas.registry.WireFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SerializationException;

/**
 * The schemas that this installation writes, by their ids in its registry. Only this tells a record
 * that the registry will not explain from one that is garbage.
 */
final class SchemaIds implements WireFormat.Witness {
  /** Garbage may name a new id in every record, and the topic is not read for each. */
  private static final Duration FRESH = Duration.ofSeconds(1);

  private record Entry(String subject, String fingerprint) {}

  private final Cluster cluster;
  private final RegistryClient registry;
  private Map<Integer, List<Entry>> entries = Map.of();
  private volatile boolean isVerified;
  private long readAt = System.nanoTime() - FRESH.toNanos();

  SchemaIds(Cluster cluster, RegistryClient registry) {
    this.cluster = cluster;
    this.registry = registry;
  }

  @Override
  public synchronized boolean isOwn(int id) {
    if (!entries.containsKey(id) && System.nanoTime() - readAt >= FRESH.toNanos()) {
      try {
        readIfThere();
      } catch (RetriableException e) {
        throw new RegistryUnavailableException(BelfryException.describe(cluster.explain(e)));
      }
    }
    for (Entry entry : entries.getOrDefault(id, List.of())) {
      Schema found =
          registry
              .find(id)
              .filter(known -> fingerprintOf(known).equals(entry.fingerprint()))
              .or(() -> registry.refresh(id))
              .orElse(null);
      if (found == null || !fingerprintOf(found).equals(entry.fingerprint())) {
        throw new RegistryUnavailableException(
            found == null ? hidden(id, entry) : foreign("has another schema", id, entry));
      }
    }
    return entries.containsKey(id);
  }

  /**
   * A shared registry refuses the ids of other people's subjects, and garbage may name one. Bad
   * credentials are refused too, so the registry must still show one of the listed ids.
   */
  @Override
  public synchronized boolean isForeign(int id) {
    return !isOwn(id) && entries.keySet().stream().anyMatch(this::isShown);
  }

  private boolean isShown(int id) {
    try {
      return registry.refresh(id).isPresent();
    } catch (RegistryRefusalException e) {
      return false;
    }
  }

  /** The schemas of commands show it. It waits for nothing, so a command can ask. */
  @Override
  public synchronized void requireOwnRegistry() {
    if (!isVerified && readIfThere()) {
      entries.entrySet().stream()
          .filter(
              listed ->
                  listed
                      .getValue()
                      .get(0)
                      .subject()
                      .equals(cluster.name(Topic.COMMANDS) + "-value"))
          .forEach(listed -> verified(listed.getKey(), listed.getValue().get(0)));
    }
    isVerified = true;
  }

  /**
   * Waits for a scheduler to have listed these subjects, and for the registry to show them. Refuses
   * another registry.
   */
  void verify(Collection<String> subjects) {
    cluster.awaitScheduler(
        () -> {
          if (readIfThere() && !listedSubjects().containsAll(subjects)) {
            throw new BelfryException(
                "no scheduler has listed its schemas in "
                    + cluster.name(Topic.SCHEMA_IDS)
                    + " yet");
          }
        });
    verifyListed(subjects);
  }

  /** For a scheduler, before it writes anything else. */
  void publish(Map<String, Class<? extends SpecificRecord>> types) {
    cluster.awaitScheduler(this::read);
    Set<String> subjects = types.keySet();
    boolean isUpgrade = listedSubjects().isEmpty() && hasReadableHistory();
    verifyListed(subjects);
    try (Producer<String, byte[]> producer = cluster.producer(Map.of("linger.ms", 100))) {
      List<Future<RecordMetadata>> writes = new ArrayList<>();
      types.forEach(
          (subject, type) -> {
            Map<Integer, Schema> schemas =
                new TreeMap<>(
                    isUpgrade
                        ? Retry.untilRegistryAnswers(() -> registry.versionsOf(subject))
                        : Map.of());
            int own = Retry.untilRegistryAnswers(() -> cluster.wire().idOf(subject, type));
            if (!isListed(own, subject)) {
              // A registry may respell what it is given, so the fingerprint is of what it gives
              // back.
              schemas.put(
                  own,
                  Retry.untilRegistryAnswers(
                      () ->
                          registry
                              .refresh(own)
                              .orElseThrow(
                                  () ->
                                      new RegistryUnavailableException(
                                          hidden(own, new Entry(subject, ""))))));
            }
            schemas.forEach(
                (id, schema) -> {
                  if (!isListed(id, subject)) {
                    writes.add(
                        producer.send(
                            new ProducerRecord<>(
                                cluster.name(Topic.SCHEMA_IDS),
                                id + " " + subject,
                                fingerprintOf(schema).getBytes(UTF_8))));
                  }
                });
          });
      producer.flush();
      writes.forEach(cluster::await);
    }
  }

  /**
   * A release without this topic has left no list, but a registry that cannot explain its statuses
   * is not its own.
   */
  private boolean hasReadableHistory() {
    Optional<ConsumerRecord<String, byte[]>> status =
        cluster.retryUntilAvailable(
            () -> TopicReader.newest(cluster, Topic.STATUS, null).values().stream().findFirst());
    try {
      status.ifPresent(
          record -> Retry.untilRegistryAnswers(() -> cluster.decode(record, Status.class)));
    } catch (SerializationException e) {
      throw new BelfryException(
          "the schema registry cannot explain "
              + cluster.name(Topic.STATUS)
              + ", so it is not this installation's or hides its schemas; check schema.registry.url and its credentials",
          e);
    }
    return status.isPresent();
  }

  private void verifyListed(Collection<String> subjects) {
    listed()
        .forEach(
            (id, owners) ->
                owners.stream()
                    .filter(entry -> subjects.contains(entry.subject()))
                    .forEach(entry -> Retry.untilRegistryAnswers(() -> verified(id, entry))));
    isVerified = true;
  }

  private Schema verified(int id, Entry entry) {
    Schema found = registry.find(id).orElse(null);
    if (found == null && registry.mayHave(entry.subject())) {
      throw new RegistryUnavailableException(hidden(id, entry));
    }
    if (found == null || !fingerprintOf(found).equals(entry.fingerprint())) {
      throw new BelfryException(
          foreign(found == null ? "has nothing" : "has another schema", id, entry));
    }
    return found;
  }

  /** Workers are upgraded before the schedulers, and must work beside one that keeps no list. */
  private boolean readIfThere() {
    try {
      read();
      return true;
    } catch (Cluster.NoSuchTopic e) {
      return false;
    }
  }

  private synchronized void read() {
    long start = System.nanoTime();
    Map<Integer, List<Entry>> found = new TreeMap<>();
    TopicReader.newest(cluster, Topic.SCHEMA_IDS, null)
        .forEach(
            (key, record) -> {
              String[] parts = key.split(" ", 2);
              if (parts.length == 2 && parts[0].matches("\\d{1,9}")) {
                found
                    .computeIfAbsent(Integer.valueOf(parts[0]), id -> new ArrayList<>())
                    .add(new Entry(parts[1], new String(record.value(), UTF_8)));
              }
            });
    entries = found;
    readAt = start;
  }

  private synchronized Map<Integer, List<Entry>> listed() {
    return entries;
  }

  private Set<String> listedSubjects() {
    return listed().values().stream()
        .flatMap(List::stream)
        .map(Entry::subject)
        .collect(Collectors.toSet());
  }

  private boolean isListed(int id, String subject) {
    return listed().getOrDefault(id, List.of()).stream()
        .anyMatch(entry -> entry.subject().equals(subject));
  }

  private static String fingerprintOf(Schema schema) {
    return Long.toHexString(SchemaNormalization.parsingFingerprint64(schema));
  }

  private static String hidden(int id, Entry entry) {
    return "the schema registry does not show the schema %d of %s; check that schema.registry.url is right, and that its credentials may read that subject"
        .formatted(id, entry.subject());
  }

  private static String foreign(String what, int id, Entry entry) {
    return "the schema registry is not this installation's: it %s under the id %d, which should be %s; check schema.registry.url and its credentials"
        .formatted(what, id, entry.subject());
  }
}

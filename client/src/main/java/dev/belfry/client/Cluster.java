package dev.belfry.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.TopicNames;
import dev.belfry.schemas.registry.RegistryClient;
import dev.belfry.schemas.registry.WireFormat;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One Belfry installation as a client sees it: its topics, and Kafka clients that suit them. */
public final class Cluster {

  public static final Duration BRIEF_FETCH = Duration.ofMillis(100);

  private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);

  private final ClientConfig config;
  private final String prefix;
  private final WireFormat wire;
  private final SchemaIds schemaIds;
  private final Map<Topic, String> names = new EnumMap<>(Topic.class);
  private final Map<String, Topic> topics = new HashMap<>();

  private final Map<Class<? extends SpecificRecord>, String> subjects = new LinkedHashMap<>();

  public Cluster(ClientConfig config) {
    this.config = config;
    this.prefix = TopicNames.prefix(config);
    OAuthSources.allow(config);
    var registry = new RegistryClient(config);
    this.schemaIds = new SchemaIds(this, registry);
    this.wire = new WireFormat(registry, schemaIds);
    for (Topic topic : Topic.values()) {
      names.put(topic, prefix + topic.suffix());
      topics.put(prefix + topic.suffix(), topic);
      if (topic.holdsAvro()) {
        subjects.put(topic.type(), prefix + topic.suffix() + "-value");
      }
    }
  }

  public ClientConfig config() {
    return config;
  }

  public WireFormat wire() {
    return wire;
  }

  public String name(Topic topic) {
    return requireNonNull(names.get(topic));
  }

  /** The name of a group, an application or any other thing of this installation. */
  public String name(String suffix) {
    return prefix + suffix;
  }

  public String schedulersGroup() {
    return name("scheduler");
  }

  public Topic topicNamed(String name) {
    return requireNonNull(topics.get(name), name);
  }

  /** A topic's record, with the id of its schema. */
  public byte[] encode(SpecificRecord record) {
    return wire.encode(subjectOf(record.getClass()), record);
  }

  /**
   * Waits until a scheduler has created these topics, since any role may be started first. It
   * refuses another installation's registry, and fetches their schemas' ids, so that a later outage
   * of the registry stops no write.
   */
  public void awaitTopics(Collection<Topic> topics) {
    try (KafkaConsumer<String, byte[]> consumer = reader()) {
      topics.forEach(topic -> awaitScheduler(() -> partitions(consumer, topic)));
      verifySchemas(topics);
      topics.forEach(
          topic ->
              Retry.untilRegistryAnswers(() -> wire.idOf(subjectOf(topic.type()), topic.type())));
    }
  }

  /**
   * Registers every schema, and lists its id for the other roles. It refuses another installation's
   * registry.
   */
  public void publishSchemas(List<Class<? extends SpecificRecord>> rowTypes) {
    schemaIds.publish(subjects(rowTypes));
  }

  /** Refuses another installation's registry, for a role that only reads these topics. */
  public void verifySchemas(Collection<Topic> topics) {
    schemaIds.verify(topics.stream().map(topic -> subjectOf(topic.type())).toList());
  }

  /** The same for a command, which does not wait. */
  public void requireOwnRegistry() {
    schemaIds.requireOwnRegistry();
  }

  /** Repeats a look at something that a scheduler has yet to create. */
  void awaitScheduler(Runnable look) {
    retryUntilAvailable(
        () -> {
          look.run();
          return true;
        },
        failure -> failure instanceof BelfryException);
  }

  /** Repeats a part of a role's start until Kafka answers. */
  public <T> T retryUntilAvailable(Supplier<T> work) {
    return retryUntilAvailable(work, failure -> false);
  }

  private <T> T retryUntilAvailable(Supplier<T> work, Predicate<RuntimeException> alsoPasses) {
    return Retry.untilAvailable(
        work,
        Duration.ofMillis(250),
        e ->
            e instanceof RetriableException
                    || e.getCause() instanceof RetriableException
                    || alsoPasses.test(e)
                ? BelfryException.describe(e instanceof BelfryException ? e : explain(e))
                : null);
  }

  public int countSchedulers(Admin admin) {
    try {
      // Each thread of a scheduler is a member, named by its process and its number.
      return (int)
          requireNonNull(
                  await(admin.describeConsumerGroups(List.of(schedulersGroup())).all())
                      .get(schedulersGroup()))
              .members()
              .stream()
              .map(member -> member.groupInstanceId().orElse("").replaceFirst("-\\d+$", ""))
              .distinct()
              .count();
    } catch (BelfryException e) {
      if (e.getCause() instanceof GroupIdNotFoundException) {
        return 0;
      }
      throw e;
    }
  }

  /** The schemas of the topics, and of these rows of the scheduler, by subject. */
  public Map<String, Class<? extends SpecificRecord>> subjects(
      List<Class<? extends SpecificRecord>> rowTypes) {
    Map<String, Class<? extends SpecificRecord>> types = new LinkedHashMap<>();
    subjects.forEach((type, subject) -> types.put(subject, type));
    rowTypes.forEach(type -> types.put(rowSubject(type), type));
    return types;
  }

  public String rowSubject(Class<? extends SpecificRecord> rowType) {
    return prefix + "state-" + rowType.getSimpleName();
  }

  private String subjectOf(Class<?> type) {
    return requireNonNull(subjects.get(type), type.getName());
  }

  /** A record for the topic that holds its type. */
  public ProducerRecord<String, byte[]> record(String key, SpecificRecord value) {
    return new ProducerRecord<>(name(Topic.of(value)), key, encode(value));
  }

  public <T extends SpecificRecord> T decode(ConsumerRecord<?, byte[]> record, Class<T> type) {
    return wire.decode(type, record.headers(), record.value());
  }

  /**
   * For a service: waits out a registry that is down, and passes over a record that is not what its
   * topic should hold.
   */
  public <T extends SpecificRecord> Optional<T> decodeOrSkip(
      ConsumerRecord<?, byte[]> record, Class<T> type) {
    try {
      return Optional.of(Retry.untilRegistryAnswers(() -> decode(record, type)));
    } catch (SerializationException e) {
      LOG.warn(
          "Ignoring offset {} of {}-{}: {}",
          record.offset(),
          record.topic(),
          record.partition(),
          e.getMessage());
      return Optional.empty();
    }
  }

  public Admin admin() {
    return Admin.create(
        settings(
            "admin.",
            Map.of("default.api.timeout.ms", 15_000, "request.timeout.ms", 10_000),
            Map.of()));
  }

  /** A producer that keeps trying through an outage of Kafka. */
  public Producer<String, byte[]> producer() {
    return producer(Map.of());
  }

  public Producer<String, byte[]> producer(Map<String, Object> tuning) {
    // Forgetting an idle topic would make the next write to it wait for Kafka, and fail during an
    // outage. A write to a frozen broker must go
    // to its successor before the scheduler, having settled, fires its timers.
    Map<String, Object> defaults =
        new HashMap<>(
            Map.of(
                "linger.ms",
                0,
                "delivery.timeout.ms",
                Integer.MAX_VALUE,
                "retry.backoff.ms",
                20,
                "request.timeout.ms",
                4000,
                "metadata.max.idle.ms",
                Integer.MAX_VALUE));
    defaults.putAll(tuning);
    Map<String, Object> fixed =
        Map.of(
            "acks", "all", "enable.idempotence", true, "max.request.size", Topic.MAX_RECORD_BYTES);
    return new KafkaProducer<>(
        settings("producer.", defaults, fixed), new StringSerializer(), new ByteArraySerializer());
  }

  /** A consumer of committed records that belongs to no group. */
  public KafkaConsumer<String, byte[]> reader() {
    return reader(BRIEF_FETCH);
  }

  /**
   * The same, with the time for which a broker may hold a fetch that finds nothing. A partition
   * that is resumed or sought waits as long for the next.
   */
  public KafkaConsumer<String, byte[]> reader(Duration fetchWait) {
    return consumer(
        Map.of(
            "max.poll.records",
            5000,
            "fetch.max.wait.ms",
            (int) fetchWait.toMillis(),
            "default.api.timeout.ms",
            15_000,
            "receive.buffer.bytes",
            -1),
        Map.of());
  }

  /**
   * A consumer of committed records, in a group only if the fixed settings name one. It commits
   * nothing by itself.
   */
  public KafkaConsumer<String, byte[]> consumer(
      Map<String, Object> defaults, Map<String, Object> fixed) {
    Map<String, Object> settings = settings("consumer.", defaults, fixed);
    settings.keySet().removeIf(key -> key.startsWith("group.") && !fixed.containsKey(key));
    settings.putAll(
        Map.of(
            "isolation.level",
            "read_committed",
            "enable.auto.commit",
            false,
            "auto.offset.reset",
            "earliest",
            "allow.auto.create.topics",
            false));
    return new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer());
  }

  /** Belfry's defaults, under the user's settings, under those that correctness rests on. */
  public Map<String, Object> settings(
      String clientPrefix, Map<String, Object> defaults, Map<String, Object> fixed) {
    Map<String, Object> settings = new HashMap<>(defaults);
    settings.put("enable.metrics.push", false);
    settings.put("metric.reporters", "");
    // Kafka's own 30 s would keep a client waiting on a frozen broker long after its partitions
    // have moved.
    settings.putIfAbsent("request.timeout.ms", 10_000);
    Map<String, Object> chosen = new HashMap<>(config.forKafka());
    chosen.putAll(config.under(clientPrefix));
    settings.putAll(chosen);
    Timeouts.fit(settings, chosen.keySet());
    settings.putAll(fixed);
    return settings;
  }

  /** Waits for an administrative call, and turns its failure into a message. */
  public <T> T await(Future<T> call) {
    try {
      return call.get();
    } catch (ExecutionException e) {
      throw explain(requireNonNullElse(e.getCause(), e));
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  /** The same for a call that Kafka may decline. It throws only if another try could succeed. */
  Optional<ApiException> refusalOf(Future<?> call) {
    try {
      await(call);
      return Optional.empty();
    } catch (BelfryException e) {
      if (e.getCause() instanceof ApiException refusal
          && !(refusal instanceof RetriableException)) {
        return Optional.of(refusal);
      }
      throw e;
    }
  }

  public BelfryException explain(Throwable failure) {
    String servers = config.require("bootstrap.servers");
    return failure instanceof org.apache.kafka.common.errors.TimeoutException
        ? new BelfryException(
            "Kafka at " + servers + " does not answer. Is it, or `belfry up`, running?", failure)
        : new BelfryException(
            "Kafka at " + servers + " says: " + BelfryException.describe(failure), failure);
  }

  public List<TopicPartition> partitions(
      org.apache.kafka.clients.consumer.Consumer<?, ?> consumer, Topic topic) {
    int count = consumer.partitionsFor(name(topic)).size();
    if (count == 0) {
      throw new NoSuchTopic(name(topic));
    }
    return IntStream.range(0, count)
        .mapToObj(number -> new TopicPartition(name(topic), number))
        .toList();
  }

  /** The partitions that hold one key, or all of them for null. */
  public List<TopicPartition> partitions(
      org.apache.kafka.clients.consumer.Consumer<?, ?> consumer,
      Topic topic,
      @Nullable String key) {
    List<TopicPartition> all = partitions(consumer, topic);
    return key == null ? all : List.of(all.get(Topic.partitionOf(key, all.size())));
  }

  static final class NoSuchTopic extends BelfryException {
    private static final long serialVersionUID = 1L;

    NoSuchTopic(String name) {
      super(
          "there is no topic "
              + name
              + ". A scheduler of this version creates it when it first starts");
    }
  }
}

package dev.belfry.it.faults;

import static java.util.Comparator.comparing;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Webhook;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * What happened, as the topics, the tasks and the webhook saw it.
 *
 * @param delivered the idempotency keys of the requests that the webhook took
 */
record Evidence(
    List<Fact> events, List<Effect> effects, Set<String> delivered, List<Fleet.Fault> faults) {
  /** An event, as its JSON. */
  record Fact(Map<String, Object> fields) {
    boolean is(String type) {
      return text("type").equals(type);
    }

    boolean has(String field, String value) {
      return text(field).equals(value);
    }

    String text(String field) {
      return Objects.toString(fields.get(field), "");
    }

    long number(String field) {
      return ((Number) fields.get(field)).longValue();
    }

    Instant time(String field) {
      return Instant.parse(text(field));
    }

    String run() {
      return text("dag_id") + "/" + text("run_id");
    }

    String attempt() {
      return run() + "/" + text("task_id") + "/" + text("attempt");
    }

    Fact with(String field, Object value) {
      Map<String, Object> changed = new HashMap<>(fields);
      changed.put(field, value);
      return new Fact(changed);
    }
  }

  /** A line that an attempt wrote. */
  record Effect(String what, String attempt, String process, Instant at) {
    static Effect parse(String line) {
      String[] words = line.split(" ", -1);
      return new Effect(
          words[0],
          words[1],
          words[2],
          Instant.EPOCH.plus(Long.parseLong(words[3]), ChronoUnit.MICROS));
    }
  }

  /** It reads the topics as they are, so that Belfry's own merging can hide nothing. */
  static Evidence gather(Installation belfry, Webhook webhook, List<Fleet.Fault> faults) {
    Cluster cluster = belfry.cluster();
    List<Fact> events = new ArrayList<>();
    try (KafkaConsumer<String, byte[]> consumer = cluster.reader()) {
      consumer.assign(
          Topic.events().stream()
              .flatMap(topic -> cluster.partitions(consumer, topic).stream())
              .toList());
      TopicReader.readToEnd(
          consumer,
          record ->
              events.add(
                  new Fact(
                      Json.readObject(
                          new Event(
                                  cluster.decode(record, cluster.topicNamed(record.topic()).type()))
                              .toJson()))));
    }
    events.sort(comparing(event -> event.number("sequence")));
    return new Evidence(
        events,
        new ArrayList<>(belfry.lines("effects").stream().map(Effect::parse).toList()),
        webhook.at("/taking").stream().map(Webhook.Call::key).collect(Collectors.toSet()),
        faults);
  }

  Evidence copy() {
    return new Evidence(
        new ArrayList<>(events),
        new ArrayList<>(effects),
        new HashSet<>(delivered),
        new ArrayList<>(faults));
  }

  Stream<Fact> of(String type) {
    return events.stream().filter(event -> event.is(type));
  }

  Stream<Effect> effects(String what) {
    return effects.stream().filter(effect -> effect.what().equals(what));
  }
}

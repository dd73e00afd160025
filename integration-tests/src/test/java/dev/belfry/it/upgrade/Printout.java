package dev.belfry.it.upgrade;

import static java.util.stream.Collectors.groupingBy;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.protocol.LogChunk;
import dev.belfry.schemas.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * All events by their DAG, and all logs by their run, as one version's command line prints them.
 */
record Printout(Map<String, List<Map<String, Object>>> events, Map<Run, String> logs) {
  record Run(String dagId, String runId) {}

  static Printout of(Installation belfry) {
    Program events = belfry.start("events", "--json");
    Map<Run, Program> readers = new HashMap<>();
    runsWithLogs(belfry.cluster())
        .forEach(run -> readers.put(run, belfry.start("logs", run.dagId(), run.runId())));
    Map<Run, String> logs = new HashMap<>();
    readers.forEach((run, reader) -> logs.put(run, reader.succeeded()));
    return new Printout(
        events
            .succeeded()
            .lines()
            .map(Json::readObject)
            .collect(groupingBy(event -> (String) event.get("dag_id"))),
        logs);
  }

  private static Set<Run> runsWithLogs(Cluster cluster) {
    Set<Run> runs = new HashSet<>();
    try (KafkaConsumer<String, byte[]> consumer = cluster.reader()) {
      consumer.assign(cluster.partitions(consumer, Topic.LOGS));
      TopicReader.readToEnd(
          consumer,
          record ->
              runs.add(
                  new Run(
                      record.key(),
                      cluster.decode(record, LogChunk.class).getAttempt().getRunId())));
    }
    return runs;
  }
}

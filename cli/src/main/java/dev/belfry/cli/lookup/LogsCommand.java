package dev.belfry.cli.lookup;

import static java.util.Objects.requireNonNull;

import dev.belfry.cli.common.Documents;
import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.Cluster;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import dev.belfry.client.history.Latest;
import dev.belfry.client.history.PublishedDag;
import dev.belfry.client.history.RunSpan;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.model.text.YamlText;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.LogChunk;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "logs", description = "Print what a run's tasks wrote.")
public final class LogsCommand implements Subcommand {
  /** A log is written a moment after its result at worst, and by a machine with another clock. */
  private static final Duration LAST_WORDS = Duration.ofSeconds(1);

  private static final Duration CLOCK_SLACK = Duration.ofHours(1);

  @Parameters(index = "0", paramLabel = "DAG")
  String dag = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "RUN",
      description = "Default: the run that changed last.")
  @Nullable String run;

  @Parameters(index = "2", arity = "0..1", paramLabel = "TASK", description = "Default: all.")
  @Nullable String task;

  @Option(names = "--task", paramLabel = "TASK", description = "The same, without naming a run.")
  @Nullable String taskOption;

  @Option(names = "--attempt", paramLabel = "N", description = "Default: all.")
  @Nullable Integer attempt;

  @Option(
      names = {"-f", "--follow"},
      description = "Go on until the run ends.")
  boolean follow;

  @Option(
      names = "--action",
      description = "Print what each attempt ran, with its templates filled in.")
  boolean action;

  @Mixin Format format = new Format();

  private @Nullable AttemptId shown;
  private boolean atLineStart = true;

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    Cluster cluster = settings.runningCluster();
    try (KafkaConsumer<String, byte[]> consumer = cluster.reader()) {
      TopicPartition logs = cluster.partitions(consumer, Topic.LOGS, dag).get(0);
      TopicReader.startAtEnd(
          consumer, List.of(logs, cluster.partitions(consumer, Topic.DAG_RUN_EVENTS, dag).get(0)));
      RunSpan span = RunSpan.find(cluster, dag, run).orElseThrow(() -> noSuchRun(cluster));
      DagRunStateChanged found = span.last();
      long from = span.since().minus(CLOCK_SLACK).toEpochMilli();
      Optional.ofNullable(consumer.offsetsForTimes(Map.of(logs, from)).get(logs))
          .ifPresent(first -> consumer.seek(logs, first.offset()));
      read(cluster, consumer, found, terminal);
      if (shown == null) {
        requireKnownTask(cluster);
        terminal.note(
            "There is no such log in "
                + dag
                + " "
                + found.getRunId()
                + (follow || Latest.hasEnded(found.getState())
                    ? ": nothing was written, or its retention has passed."
                    : " yet; it is still going, and --follow waits."));
      }
    }
    return true;
  }

  private BelfryException noSuchRun(Cluster cluster) {
    boolean isKnown =
        !PublishedDag.read(cluster, dag).isEmpty()
            || (run != null && !Latest.runs(cluster, dag, any -> true, 1).isEmpty());
    if (!isKnown) {
      return new BelfryException("there is no DAG " + dag);
    }
    return new BelfryException(
        dag
            + " has no run"
            + (run == null ? "" : " " + run + "; `belfry runs " + dag + "` lists them"));
  }

  private @Nullable String onlyTask() {
    return task != null ? task : taskOption;
  }

  private void requireKnownTask(Cluster cluster) {
    String only = onlyTask();
    if (only == null) {
      return;
    }
    PublishedDag.find(cluster, dag)
        .ifPresent(published -> Documents.dagOf(published).requireTask(only));
  }

  private void read(
      Cluster cluster,
      KafkaConsumer<String, byte[]> consumer,
      DagRunStateChanged found,
      Terminal terminal) {
    var lastChange = new AtomicReference<>(found);
    Consumer<ConsumerRecord<String, byte[]>> visitor =
        record -> {
          SpecificRecord value =
              dag.equals(record.key())
                  ? cluster
                      .decodeOrSkip(record, cluster.topicNamed(record.topic()).type())
                      .orElse(null)
                  : null;
          if (value instanceof LogChunk chunk
              && chunk.getAttempt().getRunId().equals(found.getRunId())) {
            print(chunk, terminal);
          }
          if (value instanceof DagRunStateChanged change
              && change.getRunId().equals(found.getRunId())) {
            lastChange.set(change);
          }
        };
    TopicReader.readToEnd(consumer, visitor);
    if (follow && !Latest.hasEnded(found.getState())) {
      while (!Latest.hasEnded(requireNonNull(lastChange.get()).getState())) {
        terminal.flush();
        consumer.poll(Duration.ofSeconds(1)).forEach(visitor);
      }
      Threads.pause(LAST_WORDS);
      TopicReader.readToEnd(consumer, visitor);
    }
  }

  private void print(LogChunk chunk, Terminal terminal) {
    AttemptId id = chunk.getAttempt();
    String only = onlyTask();
    if ((only != null && !only.equals(id.getTaskId()))
        || (attempt != null && attempt != id.getAttempt())) {
      return;
    }
    if (action ? chunk.getAction() == null : chunk.getText().isEmpty()) {
      return;
    }
    Map<String, @Nullable Object> rendered =
        action ? Json.readObject(requireNonNull(chunk.getAction())) : Map.of();
    String text = action ? YamlText.write(rendered) : chunk.getText();
    if (format.json) {
      terminal.json(
          action ? AvroJson.fields("action", rendered, id) : AvroJson.fields("text", text, id));
    } else {
      if (!Objects.equals(id, shown) && (only == null || shown != null)) {
        terminal.line(
            (atLineStart ? "" : "\n")
                + "==> "
                + id.getTaskId()
                + ", attempt "
                + id.getAttempt()
                + " <==");
      }
      terminal.verbatim(text);
      atLineStart = text.endsWith("\n");
    }
    shown = id;
  }
}

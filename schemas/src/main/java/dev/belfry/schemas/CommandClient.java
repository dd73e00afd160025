package dev.belfry.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * Sends commands and DAG documents to the scheduler, and waits for its answers. Threads can share
 * one.
 */
public final class CommandClient implements AutoCloseable {
  private final Cluster cluster;
  private final Answers answers;
  private final Producer<String, byte[]> producer;
  private final Duration patience;

  /** Gives up once no answer has come for {@code patience}. */
  public CommandClient(Cluster cluster, Duration patience) {
    this.cluster = cluster;
    this.patience = patience;
    this.answers = new Answers(cluster);
    this.producer = cluster.producer();
  }

  public static Command command(CommandKind kind, String dagId) {
    var command = new Command();
    command.setCommandId(UUID.randomUUID().toString());
    command.setKind(kind);
    command.setDagId(dagId);
    command.setParams("{}");
    command.setTextParams(Map.of());
    command.setTasks(List.of());
    return command;
  }

  public CommandResult send(Command command) {
    return send(List.of(command)).get(0);
  }

  public List<CommandResult> send(List<Command> commands) {
    Map<String, ProducerRecord<String, byte[]>> requests = new LinkedHashMap<>();
    commands.forEach(
        command ->
            requests.put(command.getCommandId(), cluster.record(command.getDagId(), command)));
    return exchange(requests);
  }

  /** Takes each DAG's document by its id, and answers in the same order. */
  public List<CommandResult> publish(Map<String, String> documents) {
    return publish(documents, null, false);
  }

  /** The same, as a source. */
  public List<CommandResult> publish(
      Map<String, String> documents, @Nullable String source, boolean takeOver) {
    Map<String, ProducerRecord<String, byte[]>> requests = new LinkedHashMap<>();
    documents.forEach(
        (dagId, document) -> {
          String id = UUID.randomUUID().toString();
          var record =
              new ProducerRecord<>(cluster.name(Topic.DAGS), dagId, document.getBytes(UTF_8));
          record.headers().add(Topic.COMMAND_ID_HEADER, id.getBytes(UTF_8));
          if (source != null) {
            record.headers().add(Topic.SOURCE_HEADER, source.getBytes(UTF_8));
          }
          if (takeOver) {
            record.headers().add(Topic.TAKE_OVER_HEADER, "true".getBytes(UTF_8));
          }
          requests.put(id, record);
        });
    return exchange(requests);
  }

  private List<CommandResult> exchange(Map<String, ProducerRecord<String, byte[]>> requests) {
    try (Answers.Expected expected = answers.expect(requests.keySet())) {
      requests.values().stream().map(producer::send).toList().forEach(this::awaitWritten);
      return requests.keySet().stream().map(expected.await(patience)::get).toList();
    }
  }

  private void awaitWritten(Future<RecordMetadata> write) {
    try {
      write.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw cluster.explain(e);
    } catch (TimeoutException e) {
      throw new BelfryException(
          "Kafka did not confirm the request, so it may or may not take effect", e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
    answers.close();
  }
}

package dev.belfry.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.avro.Schema;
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
  /** An answer lists no more than this. */
  public static final int MAX_DETAILS = 1000;

  private final Cluster cluster;
  private final Answers answers;
  private final Producer<String, byte[]> producer;
  private final Duration timeout;

  /** Gives up once no answer has come for {@code timeout}. */
  public CommandClient(Cluster cluster, Duration timeout) {
    this.cluster = cluster;
    this.timeout = timeout;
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

  /**
   * What a command asks for, as text. Its dry run and its confirmation have the same, also in a
   * release that knows more fields.
   */
  public static String requestOf(Command command) {
    Map<String, Object> request = new TreeMap<>();
    for (Schema.Field field : command.getSchema().getFields()) {
      Object value = command.get(field.pos());
      if (value != null
          && !value.equals(false)
          && !Set.of("command_id", "dry_run", "plan").contains(field.name())) {
        request.put(
            field.name(), value instanceof Map<?, ?> map ? new TreeMap<>(map) : value.toString());
      }
    }
    return Json.write(request);
  }

  public CommandResult send(Command command) {
    return send(List.of(command)).get(0);
  }

  public List<CommandResult> send(List<Command> commands) {
    Map<String, ProducerRecord<String, byte[]>> requests = new LinkedHashMap<>();
    commands.forEach(
        command ->
            requests.put(command.getCommandId(), cluster.record(command.getDagId(), command)));
    return exchange(requests, commands.stream().allMatch(Command::getDryRun));
  }

  /** Takes each DAG's document by its id, and answers in the same order. */
  public List<CommandResult> publish(Map<String, String> documents) {
    return publish(documents, null, false);
  }

  /** The same, as a source. */
  public List<CommandResult> publish(
      Map<String, String> documents, @Nullable String source, boolean takeOver) {
    return publish(documents, Map.of(), source, takeOver);
  }

  /**
   * The same, with some to be rejected.
   *
   * @param faults by id, what is wrong with a document that the scheduler could not see, such as a
   *     missing file
   */
  public List<CommandResult> publish(
      Map<String, String> documents,
      Map<String, String> faults,
      @Nullable String source,
      boolean takeOver) {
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
          if (faults.containsKey(dagId)) {
            record.headers().add(Topic.FAULT_HEADER, faults.get(dagId).getBytes(UTF_8));
          }
          requests.put(id, record);
        });
    return exchange(requests, false);
  }

  private List<CommandResult> exchange(
      Map<String, ProducerRecord<String, byte[]>> requests, boolean isDryRun) {
    try (Answers.Expected expected = answers.expect(requests.keySet())) {
      requests.values().stream()
          .map(producer::send)
          .toList()
          .forEach(write -> awaitWritten(write, isDryRun));
      Map<String, CommandResult> found =
          expected
              .await(timeout)
              .orElseThrow(
                  () ->
                      new BelfryException(
                          "no scheduler answered within "
                              + timeout.toSeconds()
                              + " s. "
                              + (isDryRun
                                  ? "This was a dry run, so nothing has changed and nothing will"
                                  : "The request is stored, and takes effect when a scheduler runs")));
      return requests.keySet().stream().map(found::get).toList();
    }
  }

  private void awaitWritten(Future<RecordMetadata> write, boolean isDryRun) {
    try {
      write.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw cluster.explain(e);
    } catch (TimeoutException e) {
      throw new BelfryException(
          isDryRun
              ? "Kafka does not answer, so there is no dry run"
              : "Kafka did not confirm the request, so it may or may not take effect",
          e);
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

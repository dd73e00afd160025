package dev.belfry.scheduler.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.Cluster;
import dev.belfry.client.CommandClient;
import dev.belfry.client.Retry;
import dev.belfry.client.Topic;
import dev.belfry.client.Wrappers;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Verdict;
import dev.belfry.model.Limits;
import dev.belfry.model.text.Field;
import dev.belfry.model.text.Problems;
import dev.belfry.model.text.Scalars;
import dev.belfry.model.text.YamlText;
import dev.belfry.protocol.Marker;
import dev.belfry.protocol.Publication;
import dev.belfry.scheduler.engine.state.CommandIds;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.scheduler.engine.state.Rows;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import dev.belfry.templates.web.Escapes;
import dev.belfry.text.InvalidValue;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes documents and commands to the partitions that own their DAGs. What cannot be passed on is
 * refused visibly.
 */
final class Intake implements Processor<byte[], byte[], String, Outbound> {
  static final String STORE = "intake";

  /** Stands for the DAG in the rejection of a record that names none. */
  private static final String UNNAMED = "_unnamed";

  private static final Logger LOG = LoggerFactory.getLogger(Intake.class);

  private final Cluster cluster;
  private final Router router;
  private final InstantSource clock;
  private @Nullable ProcessorContext<String, Outbound> context;

  Intake(Cluster cluster, Router router, InstantSource clock) {
    this.clock = clock;
    this.cluster = cluster;
    this.router = router;
  }

  @Override
  public void init(ProcessorContext<String, Outbound> context) {
    this.context = context;
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    ProcessorContext<String, Outbound> context = requireNonNull(this.context);
    RecordMetadata origin = context.recordMetadata().orElseThrow();
    ThisThread.get().stalls().noteAlive();
    ThisThread.get().pace().worked(context::commit);
    if (!new StoredRows(context.getStateStore(STORE))
        .advance(origin.topic(), origin.offset(), record.timestamp())) {
      return;
    }
    String key = record.key() == null ? "" : new String(record.key(), UTF_8);
    Optional<Outbound> result =
        Retry.untilRegistryAnswers(
            () ->
                switch (cluster.topicNamed(origin.topic())) {
                  case DAGS -> Optional.of(document(key, record));
                  case COMMANDS -> Optional.of(command(key, record));
                  default -> probe(record);
                });
    result.ifPresent(outbound -> outbound.forward(context));
  }

  private Outbound document(String key, Record<byte[], byte[]> record) {
    var publication =
        new Publication(
            null,
            header(record, Topic.FAULT_HEADER),
            header(record, Topic.COMMAND_ID_HEADER),
            null,
            false);
    try {
      publication.setSource(
          Optional.ofNullable(header(record, Topic.SOURCE_HEADER))
              .map(Scalars::source)
              .orElse(null));
      publication.setTakeOver(
          Scalars.flag(requireNonNullElse(header(record, Topic.TAKE_OVER_HEADER), "false")));
      if (record.value() != null && record.value().length > Limits.DOCUMENT_BYTES) {
        throw new InvalidValue(
            "the document is over the limit of " + (Limits.DOCUMENT_BYTES >> 10) + " KB");
      }
      publication.setDocument(record.value() == null ? null : YamlText.decode(record.value()));

    } catch (InvalidValue e) {
      publication.setFault(e.getMessage());
    }
    String dagId = key;
    if (!Scalars.isId(key)) {
      dagId = statedId(publication.getDocument());
      publication.setFault(
          "expected the record's key to be its dag_id, but found "
              + (key.isEmpty() ? "no key; with kcat, add -k" : "'" + shortened(key) + "'"));
    }
    if (!takeId(publication.getCommandId(), key + " " + publication, true)) {
      publication.setFault(CommandIds.TAKEN);
    }
    return router.route(
        dagId, Wrappers.envelope(dagId, Instant.ofEpochMilli(record.timestamp()), publication));
  }

  private static @Nullable String header(Record<byte[], byte[]> record, String name) {
    Header header =
        Arrays.stream(record.headers().toArray())
            .filter(found -> found.key().equalsIgnoreCase(name))
            .reduce((earlier, later) -> later)
            .orElse(null);
    return header == null || header.value() == null
        ? null
        : shortened(new String(header.value(), UTF_8));
  }

  /** Returns false if another request has it. */
  private boolean takeId(@Nullable String commandId, String request, boolean keepsIt) {
    if (commandId == null || commandId.isEmpty()) {
      return true;
    }
    var rows = new StoredRows(requireNonNull(context).getStateStore(STORE));
    Optional<Map<String, byte @Nullable []>> changes =
        Rows.Failure.unwrap(
            () ->
                new CommandIds(rows, new RegisteredRows(cluster))
                    .take(commandId, request, clock.instant()));
    changes.filter(any -> keepsIt).ifPresent(taken -> taken.forEach(rows::put));
    return changes.isPresent();
  }

  /** Whoever writes JSON here still waits for an answer under the id that it has. */
  private static String statedCommandId(byte @Nullable [] value) {
    try {
      return value != null
              && Json.readObject(new String(value, UTF_8)).get("command_id") instanceof String id
          ? shortened(id)
          : "";
    } catch (BelfryException e) {
      return "";
    }
  }

  private static String statedId(@Nullable String document) {
    return YamlText.parse(requireNonNullElse(document, ""), Limits.DOCUMENT_BYTES).stream()
        .findFirst()
        .map(YamlText.Document::root)
        .flatMap(root -> Field.root("", root, new Problems()).get("dag_id").as(Scalars::id))
        .orElse(UNNAMED);
  }

  private Outbound command(String key, Record<byte[], byte[]> record) {
    String commandId = "";
    String dagId = Scalars.isId(key) ? key : "";
    boolean isDryRun = false;
    try {
      Command command = cluster.wire().decode(Command.class, record.headers(), record.value());
      commandId = shortened(command.getCommandId());
      isDryRun = command.getDryRun();
      dagId = Scalars.isId(command.getDagId()) ? command.getDagId() : dagId;
      if (record.value().length > Limits.DOCUMENT_BYTES) {
        throw new InvalidValue(
            "the command is over the limit of " + (Limits.DOCUMENT_BYTES >> 10) + " KB");
      }
      String owner = ownerOf(command, key);
      List<String> unknown =
          cluster.wire().unknownFields(Command.class, record.headers(), record.value());
      if (!unknown.isEmpty()) {
        throw new InvalidValue(
            "this scheduler does not know " + String.join(", ", unknown),
            "upgrade it, or leave that out");
      }
      if (!takeId(command.getCommandId(), CommandClient.requestOf(command), !isDryRun)) {
        throw new InvalidValue(CommandIds.TAKEN);
      }
      return router.route(
          owner, Wrappers.envelope(owner, Instant.ofEpochMilli(record.timestamp()), command));
    } catch (InvalidValue | SerializationException e) {
      LOG.warn(
          "Refusing a record of {}: {}",
          cluster.name(Topic.COMMANDS),
          Escapes.oneLine(shortened(BelfryException.describe(e))));
      return router.route(
          dagId,
          new CommandResult(
              commandId.isEmpty() ? statedCommandId(record.value()) : commandId,
              dagId,
              clock.instant(),
              Verdict.REFUSED,
              shortened(BelfryException.describe(e)),
              List.of(),
              null,
              isDryRun,
              null));
    }
  }

  private static String ownerOf(Command command, String key) {
    Scalars.label(command.getCommandId());
    if (command.getKind() == CommandKind.SET_POOL) {
      return new Owner.OfPool(Scalars.id(requireNonNullElse(command.getPool(), ""))).key();
    }
    if (!Scalars.id(command.getDagId()).equals(key)) {
      throw new InvalidValue(
          "expected the record's key to be the dag_id '"
              + command.getDagId()
              + "', but found '"
              + key
              + "'");
    }
    return key;
  }

  /**
   * A probe goes back to its partition behind every document and command that was written before
   * it.
   */
  private Optional<Outbound> probe(Record<byte[], byte[]> record) {
    try {
      return Optional.of(cluster.wire().decode(Marker.class, record.headers(), record.value()))
          .filter(
              probe ->
                  router.hasPartition(probe.getPartition())
                      && probe.getNonce().length() <= Limits.ID_LENGTH)
          .map(
              probe ->
                  router.to(
                      probe.getPartition(), "", Wrappers.envelope("", probe.getSentAt(), probe)));
    } catch (SerializationException e) {
      return Optional.empty();
    }
  }

  private static String shortened(String text) {
    return org.apache.commons.lang3.StringUtils.abbreviate(text, 2 * Limits.ID_LENGTH);
  }
}

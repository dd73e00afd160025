package dev.belfry.scheduler.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import dev.belfry.client.Retry;
import dev.belfry.client.Topic;
import dev.belfry.scheduler.engine.EngineSettings;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connects a {@link Partition} to Kafka Streams. Streams makes one each time that it is assigned
 * the partition.
 */
final class PartitionProcessor implements Processor<byte[], byte[], String, Outbound> {
  static final String STORE = "state";

  private static final Logger LOG = LoggerFactory.getLogger(PartitionProcessor.class);
  private static final String ORDER_KEY = PartitionRows.OWN + "order";

  private final Cluster cluster;
  private final Router router;
  private final Markers markers;

  private final EngineSettings settings;
  private final SteadyTime time;
  private @Nullable Connection connection;

  PartitionProcessor(
      Cluster cluster, Router router, Markers markers, EngineSettings settings, SteadyTime time) {

    this.cluster = cluster;
    this.router = router;
    this.markers = markers;

    this.settings = settings;
    this.time = time;
  }

  @Override
  public void init(ProcessorContext<String, Outbound> context) {
    connection = Retry.untilRegistryAnswers(() -> new Connection(context));
    connection.partition.start();
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    requireNonNull(connection).process(record);
  }

  @Override
  public void close() {
    if (connection != null) {
      connection.alarm.close();
      connection.partition.close();
    }
  }

  private final class Connection implements Outlet {
    private final ProcessorContext<String, Outbound> context;
    private final ThisThread thread = ThisThread.get();
    private final int number;
    private final StoredRows rows;
    private final Partition partition;
    private final Alarm alarm;

    /** How many events this partition has written, on all topics. */
    private long order;

    Connection(ProcessorContext<String, Outbound> context) {
      this.context = context;
      number = context.taskId().partition();
      rows = new StoredRows(context.getStateStore(STORE));
      partition =
          new Partition(number, rows, new RegisteredRows(cluster), settings, time, thread, this);
      alarm = new Alarm(context, thread.pace(), time, partition::tick);
      byte[] stored = rows.get(ORDER_KEY);
      order = stored == null ? 0 : ByteBuffer.wrap(stored).getLong();
    }

    void process(Record<byte[], byte[]> record) {
      RecordMetadata origin = context.recordMetadata().orElseThrow();
      partition.receive(
          origin.topic(),
          origin.offset(),
          InputOrder.writtenAt(cluster.topicNamed(origin.topic()), record.timestamp()),
          () -> decode(record, origin));
    }

    private Optional<SpecificRecord> decode(Record<byte[], byte[]> record, RecordMetadata origin) {
      Class<? extends SpecificRecord> type = cluster.topicNamed(origin.topic()).type();
      try {
        return Optional.of(
            Retry.untilRegistryAnswers(
                () -> cluster.wire().decode(type, record.headers(), record.value())));
      } catch (SerializationException e) {
        LOG.warn(
            "Ignoring offset {} of {}-{}: {}",
            origin.offset(),
            origin.topic(),
            origin.partition(),
            e.getMessage());
        return Optional.empty();
      }
    }

    @Override
    public boolean owns(String owner) {
      return router.partitionOf(owner) == number;
    }

    @Override
    public Runnable prepare(String owner, List<SpecificRecord> outputs) {
      List<Outbound> records = outputs.stream().map(output -> router.route(owner, output)).toList();
      return () -> {
        long before = order;
        records.forEach(this::send);
        if (order != before) {
          rows.put(ORDER_KEY, ByteBuffer.allocate(Long.BYTES).putLong(order).array());
        }
      };
    }

    private void send(Outbound record) {
      var headers = new RecordHeaders();
      if (record.isEvent()) {
        headers.add(Topic.ORDER_HEADER, Long.toString(++order).getBytes(UTF_8));
      }
      if (record.isAwaited()) {
        thread.pace().wroteAwaited();
      }
      record.forward(context, headers);
    }

    @Override
    public void sendMarker(SpecificRecord marker) {
      markers.send(number, marker);
    }

    @Override
    public void tickBy(Instant time) {
      alarm.ringBy(time);
    }

    @Override
    public void requestCommit() {
      context.commit();
    }
  }
}

package dev.belfry.scheduler.streams;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Retry;
import java.util.function.Function;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Gives Streams a processor, whose {@link Partition} is built anew from the store each time that it
 * is assigned.
 */
final class PartitionProcessor implements Processor<byte[], byte[], String, Outbound> {
  static final String STORE = "state";

  private final Function<ProcessorContext<String, Outbound>, Partition> opener;
  private @Nullable Partition partition;

  PartitionProcessor(Function<ProcessorContext<String, Outbound>, Partition> opener) {
    this.opener = opener;
  }

  @Override
  public void init(ProcessorContext<String, Outbound> context) {
    partition = Retry.untilRegistryAnswers(() -> opener.apply(context));
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    requireNonNull(partition).process(record);
  }

  @Override
  public void close() {
    if (partition != null) {
      partition.close();
    }
  }
}

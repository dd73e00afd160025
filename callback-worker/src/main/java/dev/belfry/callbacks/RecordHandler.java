package dev.belfry.callbacks;

import dev.belfry.worker.WorkerClock;
import java.util.Collection;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Does the work that a consumer group's records ask for, on threads of its own. Only the group's
 * thread calls it.
 */
interface RecordHandler {
  /** Called once, before any record. */
  default void start() {}

  /** Calls {@code done} once the record need never be read again. */
  void accept(ConsumerRecord<String, byte[]> record, Runnable done);

  /**
   * How many ordinary records this one counts as, so that a limit on their number also bounds
   * memory.
   */
  static int weightOf(ConsumerRecord<?, ?> record) {
    return 1 + record.serializedValueSize() / 4096;
  }

  /** Whether it needs each DAG's events in sequence across topics. */
  boolean needsSequence();

  /**
   * For a handler that needs a sequence: no other worker can have these partitions before this
   * {@link WorkerClock#nanoTime}.
   */
  default void ownsUntil(long time) {}

  /** Called before each poll, to deal with work that is stuck. */
  void lookAfter();

  /** Whether to stop fetching for now. */
  boolean isFull();

  /**
   * These partitions are about to go to another worker. Returns once their records are done, or
   * given up.
   */
  void release(Collection<TopicPartition> partitions);

  /**
   * The worker is stopping, perhaps before it started. Returns once all records are done, or given
   * up.
   */
  void drain();
}

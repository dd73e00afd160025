package dev.belfry.scheduler.streams;

import java.time.Instant;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;

/** What a {@link Partition} needs of Kafka. */
interface Outlet {
  /** Whether this DAG or pool belongs to this partition. */
  boolean owns(String owner);

  /**
   * Gets records ready, and throws if one of them could never be written.
   *
   * @return what writes them in the present transaction, and cannot fail for their sake
   */
  Runnable prepare(String owner, List<SpecificRecord> outputs);

  /** Writes at once, outside the transaction. */
  void sendMarker(SpecificRecord marker);

  /** Asks for a call of {@link Partition#tick} by this time. */
  void tickBy(Instant time);

  void requestCommit();
}

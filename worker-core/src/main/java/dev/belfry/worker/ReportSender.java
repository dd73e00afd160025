package dev.belfry.worker;

import java.util.concurrent.CompletableFuture;
import org.apache.avro.specific.SpecificRecord;

/** Sends a worker's reports to the scheduler. */
public interface ReportSender {
  /**
   * Completes once Kafka has it. What Kafka refuses, as for a missing ACL, is offered again. It
   * fails only if it is too large, or the worker stops.
   */
  CompletableFuture<Void> send(String dagId, SpecificRecord body);

  /** For a report whose loss the scheduler makes up for by itself. */
  default void tell(String dagId, SpecificRecord body) {
    var unused = send(dagId, body);
  }

  /** For a heartbeat or a credit, which the next one replaces. */
  CompletableFuture<Void> sendOnce(int partition, String key, SpecificRecord body);

  /** How many partitions the topic of reports has. */
  int partitions();

  /** How far this worker's clock is ahead of Kafka's. Zero unless that is enough to warn of. */
  long skewMillis();
}

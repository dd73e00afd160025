package dev.belfry.scheduler.engine;

import dev.belfry.model.Dag;
import dev.belfry.protocol.WorkerId;
import java.time.Instant;
import org.apache.avro.specific.SpecificRecord;

/** Something that happens to one DAG or pool. */
public sealed interface Input {
  /** A publication, a command, a worker's report, or a message from another DAG or a pool. */
  record Message(SpecificRecord body, Instant sentAt) implements Input {}

  /** A DAG that has no document, for a run without a server. */
  record Definition(Dag dag) implements Input {}

  /** Every report written up to this time has been applied, so timers due by then may fire. */
  record Wake(Instant upTo) implements Input {}

  /**
   * The scheduler has been upgraded or its clock has jumped, which an idle DAG would not otherwise
   * learn.
   */
  record Refresh() implements Input {}

  /** A worker has started, for the first time or again. */
  record WorkerJoined(WorkerId worker, boolean restarted) implements Input {}
}

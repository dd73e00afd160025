package dev.belfry.scheduler.engine;

import dev.belfry.scheduler.engine.state.ReadyChanges;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * What a step decided. A driver applies all of it or none.
 *
 * @param changes the rows to write, with null for those to delete
 * @param outputs events and messages, in order
 * @param wakeAt when the DAG next needs an {@link Input.Wake}
 * @param busy whether it has running runs, and so cares about workers
 * @param ready what has changed of the tasks that wait for a worker
 * @param failure what made the engine give up on the input, for the log
 */
public record Outcome(
    Map<String, byte @Nullable []> changes,
    List<SpecificRecord> outputs,
    @Nullable Instant wakeAt,
    boolean busy,
    ReadyChanges ready,
    @Nullable RuntimeException failure) {
  Outcome after(RuntimeException cause) {
    return new Outcome(changes, outputs, wakeAt, busy, ready, cause);
  }
}

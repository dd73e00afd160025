package dev.belfry.scheduler.engine.output;

import dev.belfry.client.Wrappers;
import dev.belfry.protocol.DagStatus;
import dev.belfry.protocol.RunStatus;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.DagTimer;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunTimer;
import dev.belfry.schemas.AvroBinary;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the status topic up to date. Most runs wait for nothing but their own tasks, and change
 * many times a second. So a status is worked out a moment after a change, and written only if it
 * differs.
 */
public final class Statuses {

  private static final long BEAT_MILLIS = 500;

  private final boolean isOn;
  private final Instant now;
  private final DagState dag;
  private final Outbox outbox;
  private final Supplier<DagStatus> ofDag;
  private final Function<Run, RunStatus> ofRun;

  public Statuses(
      boolean isOn,
      Instant now,
      DagState dag,
      Outbox outbox,
      Supplier<DagStatus> ofDag,
      Function<Run, RunStatus> ofRun) {
    this.isOn = isOn;
    this.now = now;
    this.dag = dag;
    this.outbox = outbox;
    this.ofDag = ofDag;
    this.ofRun = ofRun;
  }

  public void changed(Run run) {
    if (isOn && run.hasEnded()) {
      run.timers().cancel(RunTimer.PUBLISH_STATUS);
      publish(run);
    } else if (isOn) {
      run.timers().setNoLaterThan(RunTimer.PUBLISH_STATUS, soon());
    }
  }

  public void dagChanged() {
    if (isOn) {
      dag.timers().setNoLaterThan(DagTimer.PUBLISH_STATUS, soon());
    }
  }

  /**
   * Each due time costs its partition a marker. All DAGs keep one beat, so one marker serves all.
   */
  private Instant soon() {
    return Instant.ofEpochMilli(
        (now.toEpochMilli() + BEAT_MILLIS * 3 / 2) / BEAT_MILLIS * BEAT_MILLIS);
  }

  public void publish(Run run) {
    RunStatus status = run.hasEnded() ? null : ofRun.apply(run);
    if (run.noteStatus(hashOf(status))) {
      outbox.emit(Wrappers.status(dag.id(), "run/" + run.id(), status));
    }
  }

  public void publishDag() {
    if (isOn) {
      DagStatus status = dag.isPublished() ? ofDag.get() : null;
      if (dag.noteStatus(hashOf(status))) {
        outbox.emit(Wrappers.status(dag.id(), "", status));
      }
    }
  }

  /** It is 0 only for no status. */
  private static int hashOf(@Nullable SpecificRecord status) {
    if (status == null) {
      return 0;
    }
    var checksum = new CRC32C();
    checksum.update(AvroBinary.encode(status));
    return (int) checksum.getValue() | 1;
  }
}

package dev.belfry.scheduler.engine;

import dev.belfry.events.RunState;
import dev.belfry.protocol.BackfillStatus;
import dev.belfry.protocol.DagStatus;
import dev.belfry.protocol.RunStatus;
import dev.belfry.protocol.Wait;
import dev.belfry.schemas.AvroBinary;
import dev.belfry.schemas.Wrappers;
import dev.belfry.state.RunRow;
import dev.belfry.state.TimerKind;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Publishes what a DAG and its runs are waiting for. It lags a moment, so that a run that is simply
 * moving costs little.
 */
final class Explanations {
  private static final long BEAT_MILLIS = 500;

  private final Step step;

  Explanations(Step step) {
    this.step = step;
  }

  void changed(Run run) {
    if (!step.engine.settings.explains()) {
      return;
    }
    if (!run.hasEnded()) {
      step.timers.setNoLaterThan(run.timers(), TimerKind.EXPLAIN, soon());
    } else {
      step.timers.cancel(run.timers(), TimerKind.EXPLAIN);
      publish(run);
    }
  }

  void dagChanged() {
    if (step.engine.settings.explains()) {
      step.timers.setNoLaterThan(step.timers.ofDag(), TimerKind.EXPLAIN, soon());
    }
  }

  /** All DAGs keep the same beat, so that one marker serves them all. */
  private Instant soon() {
    return Instant.ofEpochMilli(
        (step.now.toEpochMilli() + BEAT_MILLIS * 3 / 2) / BEAT_MILLIS * BEAT_MILLIS);
  }

  void publish(Run run) {
    RunRow row = run.row;
    RunStatus status = null;
    if (!run.hasEnded()) {
      List<Wait> waits = new Reasons(step).of(run);
      int unlisted =
          run.is(RunState.RUNNING)
              ? Math.max(
                  0,
                  run.unfinished().cardinality()
                      - (int)
                          waits.stream()
                              .map(Wait::getTaskId)
                              .filter(Objects::nonNull)
                              .distinct()
                              .count())
              : 0;
      status =
          new RunStatus(
              run.id(),
              row.getLogicalDate(),
              row.getStartDate(),
              step.events.urlOf(run),
              waits,
              unlisted,
              row.getMeanMs(),
              row.getLongRunning(),
              row.getAtRisk(),
              row.getSlaMissed() || row.getDeadlineMissed(),
              row.getVersion(),
              row.getKeySalt());
    }
    row.setStatusHash(publishIfChanged(Keys.RUNS + run.id(), status, row.getStatusHash()));
  }

  void publishDag() {
    if (!step.engine.settings.explains()) {
      return;
    }
    List<BackfillStatus> backfills =
        step.dag.getBackfills().stream()
            .map(
                backfill ->
                    new BackfillStatus(
                        backfill.getId(),
                        backfill.getFrom(),
                        backfill.getTo(),
                        backfill.getTotal(),
                        backfill.getFinished(),
                        backfill.getFailed()))
            .toList();
    DagStatus status =
        step.isPublished()
            ? new DagStatus(
                step.dag.getVersion(),
                step.isPaused(),
                new Reasons(step).ofDag(),
                backfills,
                step.dag.getRejected())
            : null;
    step.dag.setStatusHash(publishIfChanged("", status, step.dag.getStatusHash()));
  }

  /** Returns the hash of what now stands, which is 0 for nothing. */
  private int publishIfChanged(String subject, @Nullable SpecificRecord status, int publishedHash) {
    int hash = 0;
    if (status != null) {
      var checksum = new CRC32C();
      checksum.update(AvroBinary.encode(status));
      hash = (int) checksum.getValue() | 1;
    }
    if (hash != publishedHash) {
      step.emit(Wrappers.status(step.dagId, subject, status));
    }
    return hash;
  }
}

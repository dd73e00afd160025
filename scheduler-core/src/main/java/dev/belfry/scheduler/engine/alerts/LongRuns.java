package dev.belfry.scheduler.engine.alerts;

import dev.belfry.events.OverrunKind;
import dev.belfry.events.RunState;
import dev.belfry.model.Dag;
import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.run.RunObserver;
import dev.belfry.scheduler.engine.state.Baselines;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunTimer;
import java.time.Instant;
import java.util.OptionalLong;

/** Warns of a run that takes much longer than the DAG's successful runs do. */
public final class LongRuns implements RunObserver {
  private final Instant now;
  private final Baselines baselines;
  private final AlertEvents events;
  private final Statuses statuses;

  public LongRuns(Instant now, Baselines baselines, AlertEvents events, Statuses statuses) {
    this.now = now;
    this.baselines = baselines;
    this.events = events;
    this.statuses = statuses;
  }

  @Override
  public void started(Run run) {
    Dag.LongRunning settings = run.version().dag.timeliness().longRunning();
    OptionalLong mean = baselines.meanOfRuns(run.version());
    run.alerts().noteMean(mean);
    if (mean.isPresent() && settings.enabled()) {
      long limit =
          Math.max(
              Math.round(mean.getAsLong() * settings.factor()),
              mean.getAsLong() + settings.minExcess().toMillis());
      run.timers().set(RunTimer.LONG_RUNNING, now.plusMillis(limit));
    }
  }

  public void warn(Run run) {
    run.alerts().noteLongRunning();
    events.overrun(run, OverrunKind.LONG_RUNNING, null, null);
    statuses.changed(run);
  }

  @Override
  public void stopping(Run run, RunState verdict) {
    run.timers().cancel(RunTimer.LONG_RUNNING);
  }

  @Override
  public void ended(Run run) {
    run.timers().cancel(RunTimer.LONG_RUNNING);
    if (run.is(RunState.SUCCESS) && !run.wasClearedOrMarked()) {
      baselines.addRun(run);
    }
  }

  /** A run that someone has had to mend says nothing of how long one usually takes. */
  @Override
  public void disturbing(Run run) {
    baselines.removeRun(run);
  }
}

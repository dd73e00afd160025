package dev.belfry.scheduler.engine.waits;

import dev.belfry.events.RunState;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.output.Reasons;
import dev.belfry.scheduler.engine.run.RunGate;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.schemas.AvroJson;
import java.util.List;
import java.util.Optional;

/** {@code depends_on_previous_run}. The first run of a chain has nothing to wait for. */
public final class PreviousRunGate implements RunGate {
  private final Runs runs;

  public PreviousRunGate(Runs runs) {
    this.runs = runs;
  }

  @Override
  public boolean check(Run run) {
    return blocker(run).isEmpty();
  }

  @Override
  public List<Wait> explain(Run run) {
    return blocker(run).stream()
        .map(
            previous ->
                new Wait(
                    null,
                    "its previous run " + previous.id() + " is " + AvroJson.word(previous.state()),
                    previous.hasEnded() ? remedyFor(previous) : null,
                    previous.hasEnded(),
                    Reasons.onRun(previous, null)))
        .toList();
  }

  private Optional<Run> blocker(Run run) {
    return run.version().dag.concurrency().dependsOnPreviousRun()
        ? runs.before(run.key()).filter(previous -> !previous.is(RunState.SUCCESS))
        : Optional.empty();
  }

  /**
   * The command that lets the runs behind a failed one go on. An archived run cannot be cleared.
   */
  static String remedyFor(Run failed) {
    return failed.isArchived()
        ? "belfry mark " + failed.dagId() + " " + failed.id() + " success"
        : "belfry clear " + failed.dagId() + " " + failed.id();
  }
}

package dev.belfry.scheduler.engine.state;

import dev.belfry.state.ForecastRow;
import dev.belfry.state.RunRow;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Which alerts a run has had, so that none comes twice, and the figures that they rest on. */
public final class RunAlerts {
  private final Table table;
  private final RunRow run;

  RunAlerts(Table table, RunRow run) {
    this.table = table;
    this.run = run;
  }

  /** Empty for a run that has no deadlines, such as a backfill's. */
  public Optional<Instant> deadlinesFrom() {
    return Optional.ofNullable(run.getDeadlinesFrom());
  }

  public void countDeadlinesFrom(Instant time) {
    run.setDeadlinesFrom(time);
  }

  public boolean hasMissedSla() {
    return run.getSlaMissed();
  }

  public void noteSlaMissed() {
    run.setSlaMissed(true);
  }

  public boolean hasMissedDeadline() {
    return run.getDeadlineMissed();
  }

  public void noteDeadlineMissed() {
    run.setDeadlineMissed(true);
  }

  public boolean isLongRunning() {
    return run.getLongRunning();
  }

  public void noteLongRunning() {
    run.setLongRunning(true);
  }

  public boolean isAtRisk() {
    return run.getAtRisk();
  }

  public void noteAtRisk() {
    run.setAtRisk(true);
  }

  public void forgetWarnings() {
    run.setLongRunning(false);
    run.setAtRisk(false);
  }

  /** The mean of the DAG's runs when this one started, if there were enough of them. */
  public @Nullable Long meanMillis() {
    return run.getMeanMs();
  }

  public void noteMean(OptionalLong millis) {
    run.setMeanMs(millis.isPresent() ? millis.getAsLong() : null);
  }

  /** Each task's mean when the run started, in the document's order. */
  public Optional<List<Long>> taskMeans() {
    return Optional.ofNullable(table.get(Keys.forecast(run.getKey()), ForecastRow.class))
        .map(ForecastRow::getMeansMs);
  }

  public void noteTaskMeans(List<Long> millis) {
    table.put(Keys.forecast(run.getKey()), new ForecastRow(millis));
  }

  public void dropTaskMeans() {
    table.delete(Keys.forecast(run.getKey()));
  }
}

package dev.belfry.console.pages;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.console.query.DagQueries;
import dev.belfry.console.query.RunInfo;
import dev.belfry.console.query.RunQueries;
import dev.belfry.console.store.Definition;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * The SLA and the deadline that applied to a run, by its own version. A backfill's runs have none.
 */
record RunLimits(DagQueries dags) {
  Optional<Duration> sla(RunInfo run, RunQueries.ExecutionInfo execution) {
    return definition(run, execution.dagVersion()).map(found -> found.dag().timeliness().sla());
  }

  /** A slot that was due before its DAG was first published has none. */
  Optional<Instant> deadline(RunInfo run) {
    return definition(run, run.dagVersion())
        .flatMap(
            found -> {
              Duration limit = found.dag().timeliness().deadline();
              Instant due =
                  run.runType().equals("scheduled")
                      ? found.dueAt(run.logicalDate()).orElse(null)
                      : run.createdAt();
              return limit == null
                      || due == null
                      || due.isBefore(requireNonNullElse(dags.firstPublishedAt(run.dagId()), due))
                  ? Optional.empty()
                  : Optional.of(due.plus(limit));
            });
  }

  private Optional<Definition> definition(RunInfo run, int version) {
    return run.runType().equals("backfill")
        ? Optional.empty()
        : dags.definition(run.dagId(), version);
  }
}

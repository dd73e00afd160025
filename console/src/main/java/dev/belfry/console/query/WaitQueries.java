package dev.belfry.console.query;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.history.Lines;
import dev.belfry.console.store.Database;
import dev.belfry.console.store.Waits;
import dev.belfry.protocol.Awaited;
import dev.belfry.protocol.RunStatus;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.Wait;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What DAGs, runs and tasks wait for, and what that waits for in its turn. */
public record WaitQueries(
    Database database, StatusQueries statuses, RunQueries runs, TaskQueries tasks) {
  private static final int MAX_CHAIN = 2000;

  /** A DAG, its run, or that run's task. */
  public record Place(String dagId, @Nullable String runId, @Nullable String taskId) {}

  /** One reason to wait. Its holders are some of the tasks that hold the permits of its pool. */
  public record WaitInfo(
      @Nullable String taskId,
      String reason,
      @Nullable String remedy,
      boolean blocked,
      @Nullable Place awaited,
      @Nullable String pool,
      @Nullable String queue,
      List<Place> holders,
      @Nullable RootCause rootCause) {}

  /** A task that waits, or for null the whole run or DAG, and the first place of its chain. */
  public record Waiter(@Nullable String taskId, @Nullable Place awaited) {}

  /** Where a chain of waits ends, and how things stand there. */
  public record RootCause(
      Place place, String reason, @Nullable String remedy, List<Place> holders) {}

  /** How many more tasks wait than the scheduler lists. */
  public int unlisted(String dagId, String runId) {
    return statuses.of(dagId, runId).map(Status::getRun).map(RunStatus::getUnlisted).orElse(0);
  }

  /** Those of a run, or for null those of the DAG's schedule. */
  public List<WaitInfo> of(String dagId, @Nullable String runId) {
    return of(dagId, runId, any -> true);
  }

  /** Only the chains of the waits that are wanted are followed. */
  public List<WaitInfo> of(String dagId, @Nullable String runId, Predicate<Waiter> isWanted) {
    var search = new Search();
    List<WaitInfo> wanted = new ArrayList<>();
    for (Wait wait : search.waitsAt(new Place(dagId, runId, null))) {
      Place next = search.next(dagId, wait);
      if (isWanted.test(new Waiter(wait.getTaskId(), next))) {
        Awaited awaited = requireNonNullElse(wait.getAwaited(), new Awaited());
        wanted.add(
            new WaitInfo(
                wait.getTaskId(),
                search.reasonOf(wait),
                wait.getRemedy(),
                wait.getBlocked(),
                next,
                awaited.getPool(),
                awaited.getQueue(),
                search.holders(wait),
                next == null ? null : search.rootOf(next).orElse(null)));
      }
    }
    return wanted;
  }

  /** Many waits of one run share their chains, so it keeps what it has found. */
  private final class Search {
    private final Map<Place, List<Wait>> waits = new HashMap<>();
    private final Map<Place, Optional<RootCause>> roots = new HashMap<>();

    private final Map<Awaited, List<Status>> lines = new HashMap<>();

    String reasonOf(Wait wait) {
      Awaited awaited = wait.getAwaited();
      return Lines.reasonOf(
          wait, awaited == null ? List.of() : lines.computeIfAbsent(awaited, statuses::linesOf));
    }

    List<Wait> waitsAt(Place place) {
      return waits.computeIfAbsent(
          new Place(place.dagId(), place.runId(), null),
          whole -> statuses.of(whole.dagId(), whole.runId()).map(Waits::of).orElse(List.of()));
    }

    /** A wait for the DAG itself is for a place, and leads to the oldest run that has one. */
    @Nullable Place next(String dagId, Wait wait) {
      Awaited awaited = wait.getAwaited();
      if (awaited == null || awaited.getDagId() == null) {
        return null;
      }
      if (awaited.getRunId() != null) {
        return new Place(awaited.getDagId(), awaited.getRunId(), awaited.getTaskId());
      }
      boolean isForPlace = wait.getTaskId() == null && awaited.getDagId().equals(dagId);
      return !isForPlace
          ? new Place(awaited.getDagId(), null, null)
          : database
              .first(
                  String.class,
                  "select run_id from runs indexed by runs_by_state where state = 'running' and dag_id = ? order by logical_date",
                  dagId)
              .map(run -> new Place(dagId, run, null))
              .orElse(null);
    }

    List<Place> holders(Wait wait) {
      return Optional.ofNullable(wait.getAwaited())
          .map(Awaited::getPool)
          .flatMap(statuses::pool)
          .map(StatusQueries.PoolInfo::holders)
          .orElse(List.of());
    }

    Optional<RootCause> rootOf(Place start) {
      Set<Place> chain = new HashSet<>();
      Optional<RootCause> root = Optional.empty();
      Place place = start;
      while (place != null && chain.size() < MAX_CHAIN && chain.add(place)) {
        if (roots.containsKey(place)) {
          root = roots.get(place).isPresent() ? roots.get(place) : root;
          break;
        }
        Wait wait = mostTelling(place).orElse(null);
        Optional<RootCause> here =
            wait == null
                ? outcomeAt(place)
                : Optional.of(
                    new RootCause(
                        new Place(place.dagId(), place.runId(), wait.getTaskId()),
                        reasonOf(wait),
                        wait.getRemedy(),
                        holders(wait)));
        root = here.isPresent() ? here : root;
        place = wait == null ? null : next(place.dagId(), wait);
      }
      for (Place passed : chain) {
        roots.put(passed, root);
      }
      return root;
    }

    /** What is blocked comes first, and what merely comes after another task of the run last. */
    private Optional<Wait> mostTelling(Place place) {
      return waitsAt(place).stream()
          .filter(
              wait ->
                  place.taskId() == null
                      || wait.getTaskId() == null
                      || place.taskId().equals(wait.getTaskId()))
          .min(
              Comparator.comparing((Wait wait) -> !wait.getBlocked())
                  .thenComparing(
                      wait ->
                          wait.getAwaited() != null
                              && place.dagId().equals(wait.getAwaited().getDagId())
                              && Objects.equals(place.runId(), wait.getAwaited().getRunId())));
    }

    /**
     * For what waits for nothing, because it has ended or is not listed. A run that failed leads to
     * the task that did.
     */
    private Optional<RootCause> outcomeAt(Place place) {
      return Optional.ofNullable(place.runId())
          .flatMap(runId -> runs.find(place.dagId(), runId))
          .map(
              run -> {
                List<String> suspects =
                    Stream.concat(Stream.ofNullable(place.taskId()), run.failedTaskIds().stream())
                        .toList();
                return suspects.stream()
                    .flatMap(id -> tasks.find(run, id).stream())
                    .min(Comparator.comparing(task -> task.state().equals("upstream_failed")))
                    .map(
                        task ->
                            new RootCause(
                                new Place(run.dagId(), run.runId(), task.taskId()),
                                "it is "
                                    + task.state()
                                    + (task.error() == null ? "" : ": " + task.error()),
                                null,
                                List.of()))
                    .orElse(new RootCause(place, "it is " + run.state(), null, List.of()));
              });
    }
  }
}

package dev.belfry.scheduler.engine;

import dev.belfry.model.StoredForm;
import dev.belfry.scheduler.engine.state.DagStore;
import dev.belfry.scheduler.engine.state.Moment;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.scheduler.engine.state.RowCodec;
import dev.belfry.scheduler.engine.state.Rows;
import dev.belfry.scheduler.engine.state.VersionCache;
import dev.belfry.scheduler.engine.task.TaskExecutors;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Decides what one input does to one DAG or pool. It keeps nothing between steps but parsed
 * documents.
 */
public final class Engine {
  /**
   * Changes when idle DAGs need an {@link Input.Refresh}: with the format of rows, and with what a
   * stored version may hold.
   */
  public static final String RELEASE = DagStore.FORMAT + "." + StoredForm.LEVEL;

  private final EngineSettings settings;
  private final RowCodec codec;
  private final TaskExecutors executors;
  private final VersionCache versions;

  /**
   * Makes one with nothing cached.
   *
   * @param queueIsServed whether a worker has ever announced a queue
   */
  public Engine(EngineSettings settings, RowCodec codec, Predicate<String> queueIsServed) {
    this.settings = settings;
    this.codec = codec;
    this.executors = new TaskExecutors(settings.endsNoops(), queueIsServed);
    this.versions = new VersionCache(settings.plugins());
  }

  public Outcome apply(Rows rows, Owner owner, Input input, Moment moment) {
    return apply(rows, owner, input, moment, Function.identity());
  }

  /**
   * A step that fails costs its own input or its own DAG's schedule, visibly, and nothing else.
   *
   * @param prepare gets an outcome ready to be written; if it throws, the step has failed
   */
  public <T> T apply(
      Rows rows, Owner owner, Input input, Moment moment, Function<Outcome, T> prepare) {
    return owner.match(
        dag -> {
          if (!(input instanceof Input.ToDag toDag)) {
            throw new IllegalArgumentException("no DAG takes " + input);
          }
          Function<Opener, DagStep> open =
              opener ->
                  new DagStep(
                      opener.open(rows, codec, dag.name(), moment, versions),
                      settings,
                      executors,
                      moment.upSince());
          return new Fallbacks<>(
                  toDag,
                  () -> open.apply(DagStore::open),
                  () -> open.apply(DagStore::withNewHead),
                  prepare)
              .run();
        },
        pool -> prepare.apply(PoolStep.apply(rows, codec, pool, input, moment.now())));
  }

  private interface Opener {
    DagStore open(Rows rows, RowCodec codec, String dagId, Moment moment, VersionCache versions);
  }
}

package dev.belfry.scheduler.engine;

import dev.belfry.model.StoredForm;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Decides what one input does to one DAG or pool. It keeps nothing between steps but parsed
 * documents.
 */
public final class Engine {
  public static final String POOL_PREFIX = "pool/";

  /**
   * Changes when idle DAGs need an {@link Input.Refresh}: with the format of rows, and with what a
   * stored version may hold.
   */
  public static final String RELEASE = Migration.FORMAT + "." + StoredForm.LEVEL;

  final EngineSettings settings;
  final RowCodec codec;
  final Predicate<String> queueIsServed;
  final VersionCache versions = new VersionCache();

  /**
   * @param queueIsServed whether a worker has ever announced a queue
   */
  public Engine(EngineSettings settings, RowCodec codec, Predicate<String> queueIsServed) {
    this.settings = settings;
    this.codec = codec;
    this.queueIsServed = queueIsServed;
  }

  public Outcome apply(Rows rows, String owner, Input input, Moment moment) {
    return apply(rows, owner, input, moment, Function.identity());
  }

  /**
   * A step that fails costs its own input or its own DAG's schedule, visibly, and nothing else.
   *
   * @param prepare gets an outcome ready to be written; if it throws, the step has failed
   */
  public <T> T apply(
      Rows rows, String owner, Input input, Moment moment, Function<Outcome, T> prepare) {
    if (owner.startsWith(POOL_PREFIX)) {
      return prepare.apply(
          Pool.apply(() -> new Table(rows, codec, owner), owner, input, moment.now()));
    }
    return new Fallbacks<>(this, rows, owner, input, moment, prepare).run();
  }
}

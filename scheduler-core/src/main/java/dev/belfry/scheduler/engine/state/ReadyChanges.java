package dev.belfry.scheduler.engine.state;

import dev.belfry.state.ReadyRow;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a step says of its DAG's tasks that wait for a worker.
 *
 * @param dropsAll whether none of them may start any more, but for those in {@code byRun}
 * @param byRun how these runs stand now, by their keys; null for one that has no such task
 */
public record ReadyChanges(boolean dropsAll, Map<String, @Nullable ReadyRow> byRun) {
  public static final ReadyChanges NONE = new ReadyChanges(false, Map.of());
  static final ReadyChanges DROP_ALL = new ReadyChanges(true, Map.of());
}

package dev.belfry.model;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An action and how to attempt it, which tasks and callbacks have in common.
 *
 * @param reads the tasks whose outputs its templates use, or {@link #ALL_OUTPUTS}
 */
public record Job(
    ActionSpec action,
    List<String> reads,
    String queue,
    RetryPolicy retry,
    @Nullable Duration timeout) {
  public static final String ALL_OUTPUTS = "*";
  public static final String DEFAULT_QUEUE = "default";
}

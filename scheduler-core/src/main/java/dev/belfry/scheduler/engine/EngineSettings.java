package dev.belfry.scheduler.engine;

import dev.belfry.model.Plugins;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the operator decides.
 *
 * @param workerTimeout how long an attempt may go without a heartbeat
 * @param runRetention how long an ended run keeps its tasks
 * @param consoleUrl where runs have their pages, if anywhere
 * @param explains whether to publish what runs are waiting for
 * @param endsNoops whether a no-op succeeds on the spot; in a simulation it stands in for real
 *     work, and goes to a worker
 */
public record EngineSettings(
    Duration workerTimeout,
    Duration runRetention,
    @Nullable String consoleUrl,
    boolean explains,
    boolean endsNoops,
    Plugins plugins) {
  public static final Duration DEFAULT_WORKER_TIMEOUT = Duration.ofMinutes(5);
  public static final Duration DEFAULT_RUN_RETENTION = Duration.ofDays(30);
}

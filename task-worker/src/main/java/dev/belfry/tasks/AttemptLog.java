package dev.belfry.tasks;

import dev.belfry.worker.Execution;
import org.jspecify.annotations.Nullable;

/** The log of one attempt. */
interface AttemptLog extends Execution.Log {
  /** Ends it, with the attempt's error as its last line if there is one. */
  void close(@Nullable String error);
}

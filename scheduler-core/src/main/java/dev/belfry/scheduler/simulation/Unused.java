package dev.belfry.scheduler.simulation;

import dev.belfry.model.text.Field;
import org.jspecify.annotations.Nullable;

/**
 * Reports a part of a scenario that never comes into play. A test could pass because of that, so it
 * is an error there; whoever only reads the timeline gets a warning.
 *
 * @param isTest whether the scenario has expectations
 */
record Unused(boolean isTest) {
  void report(Field part, String message, @Nullable String hint) {
    if (isTest) {
      part.error(message, hint);
    } else {
      part.warn(message, hint);
    }
  }
}

package dev.belfry.plugin;

import java.util.Locale;

/**
 * What timetables, actions and listeners have in common. Each needs a public constructor without
 * arguments.
 */
public interface Plugin {
  /**
   * The name that documents and settings use. By default, {@code FiscalClose} is {@code
   * fiscal_close}.
   */
  default String name() {
    return getClass()
        .getSimpleName()
        .replaceAll("(?<=[a-z0-9])(?=[A-Z])", "_")
        .toLowerCase(Locale.ROOT);
  }
}

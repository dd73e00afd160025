package dev.belfry.cli.cluster;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one check found, and how to fix it if anything is amiss. */
record Finding(Grade grade, String found, @Nullable String fix) {
  enum Grade {
    OK,
    UNCHECKED,
    WARNING,
    FAILED
  }

  static Finding ok(String found) {
    return new Finding(Grade.OK, found, null);
  }

  static Finding unchecked(String why) {
    return new Finding(Grade.UNCHECKED, why, null);
  }

  static Finding warning(String found, String fix) {
    return new Finding(Grade.WARNING, found, fix);
  }

  static Finding failed(String found, String fix) {
    return new Finding(Grade.FAILED, found, fix);
  }

  /** The first few, since one cause is usually behind them all. */
  static String some(List<String> items) {
    return items.stream().limit(3).collect(joining(", "))
        + (items.size() > 3 ? " and " + (items.size() - 3) + " more" : "");
  }
}

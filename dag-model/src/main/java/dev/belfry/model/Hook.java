package dev.belfry.model;

import java.util.List;
import java.util.Locale;

/** An occasion for callbacks. Its name in lower case is a callback's {@code reason}. */
public enum Hook {
  EXECUTE,
  SUCCESS,
  RETRY,
  FAILURE,
  SLA_MISS,
  SLA_AT_RISK,
  LONG_RUNNING,
  SKIPPED_INTERVALS;

  public static List<Hook> ofDags() {
    return List.of(SUCCESS, FAILURE, SLA_MISS, SLA_AT_RISK, LONG_RUNNING, SKIPPED_INTERVALS);
  }

  public static List<Hook> ofTasks() {
    return List.of(EXECUTE, SUCCESS, RETRY, FAILURE, SLA_MISS);
  }

  /** The document's key. */
  public String key() {
    return "on_" + name().toLowerCase(Locale.ROOT) + "_callback";
  }
}

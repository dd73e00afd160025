package dev.belfry.model.template;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The names that a template may use. */
public final class ContextNames {
  public static final List<String> FOR_TASKS =
      List.of(
          "dag_id",
          "run_id",
          "run_type",
          "task_id",
          "attempt",
          "logical_date",
          "ds",
          "ds_nodash",
          "ts",
          "ts_nodash",
          "data_interval_start",
          "data_interval_end",
          "params",
          "outputs",
          "secrets",
          "vars",
          "env",
          "url");

  public static final List<String> FOR_CALLBACKS =
      Stream.concat(
              FOR_TASKS.stream(), Stream.of("reason", "dagrun_state", "skipped_range", "event"))
          .toList();

  /** What the worker supplies, and no event or grant carries. */
  public static final List<String> OF_THE_WORKER = List.of("secrets", "vars", "env");

  /** They travel as text, and are times in a template. */
  public static final List<String> TIMES =
      List.of("logical_date", "data_interval_start", "data_interval_end");

  /** In a context on its way to a worker: the outputs that hold a secret, encrypted. */
  public static final String SEALED_OUTPUTS = "sealed outputs";

  private static final DateTimeFormatter COMPACT = DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss");

  private ContextNames() {}

  /** The names that follow from a logical date. Only {@code logical_date} is in UTC. */
  public static Map<String, String> dates(Instant logicalDate, ZoneId zone) {
    ZonedDateTime local = logicalDate.atZone(zone);
    return Map.of(
        "logical_date",
        logicalDate.toString(),
        "ds",
        local.toLocalDate().toString(),
        "ds_nodash",
        local.toLocalDate().format(DateTimeFormatter.BASIC_ISO_DATE),
        "ts_nodash",
        local.format(COMPACT),
        "ts",
        local.format(DateTimeFormatter.ISO_OFFSET_DATE_TIME).replace("Z", "+00:00"));
  }
}

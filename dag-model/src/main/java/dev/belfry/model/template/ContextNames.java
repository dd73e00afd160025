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
          "data_interval_start",
          "data_interval_end",
          "params",
          "outputs",
          "secrets",
          "vars",
          "url");

  public static final List<String> FOR_CALLBACKS =
      Stream.concat(
              FOR_TASKS.stream(), Stream.of("reason", "dagrun_state", "skipped_range", "event"))
          .toList();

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
        "ts",
        local.format(DateTimeFormatter.ISO_OFFSET_DATE_TIME).replace("Z", "+00:00"));
  }
}

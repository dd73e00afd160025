package dev.belfry.plugin;

import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a timetable gives a run: its data interval, and values that its templates can use by name.
 */
public record RunContext(
    ZonedDateTime intervalStart, ZonedDateTime intervalEnd, Map<String, String> values) {
  public RunContext {
    values = Collections.unmodifiableMap(new TreeMap<>(values));
  }
}

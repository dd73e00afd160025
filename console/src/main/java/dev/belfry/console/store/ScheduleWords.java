package dev.belfry.console.store;

import static java.util.stream.Collectors.joining;

import dev.belfry.model.Dag;
import dev.belfry.model.ScheduleSpec;
import dev.belfry.model.text.Durations;
import dev.belfry.text.Spelling;

/** A schedule in a few words. */
final class ScheduleWords {
  private ScheduleWords() {}

  static String of(Dag.Scheduling scheduling) {
    if (scheduling.timetable() != null) {
      return of(scheduling.timetable());
    }
    return scheduling.after().isEmpty()
        ? "when triggered"
        : "after " + String.join(", ", scheduling.after());
  }

  private static String of(ScheduleSpec spec) {
    return of(spec.base())
        + (spec.days().holidays().isEmpty() ? "" : ", with holidays")
        + (spec.interims().isEmpty() ? "" : ", with interims");
  }

  private static String of(ScheduleSpec.Base base) {
    if (base instanceof ScheduleSpec.Cron cron) {
      return String.join(" | ", cron.expressions());
    }
    if (base instanceof ScheduleSpec.Every every) {
      return "every " + Durations.format(every.interval());
    }
    if (base instanceof ScheduleSpec.At at) {
      return "at " + Spelling.count(at.times().size(), "set time");
    }
    if (base instanceof ScheduleSpec.Rrule rule) {
      return rule.rule();
    }
    if (base instanceof ScheduleSpec.BusinessDay days) {
      return days.numbers().stream()
          .map(number -> number == -1 ? "last business day" : "business day " + number)
          .collect(joining(", "));
    }
    if (base instanceof ScheduleSpec.AnyOf anyOf) {
      return anyOf.members().stream().map(ScheduleWords::of).collect(joining(" | "));
    }
    return "plugin " + ((ScheduleSpec.FromPlugin) base).name();
  }
}

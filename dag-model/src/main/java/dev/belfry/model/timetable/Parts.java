package dev.belfry.model.timetable;

import dev.belfry.model.Plugins;
import dev.belfry.model.ScheduleSpec;
import dev.belfry.model.calendar.BusinessDays;
import dev.belfry.plugin.Timetable;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Flattens a schedule into its parts. The modifiers of an {@code any_of} go down to its members.
 */
final class Parts {
  private final ZoneId zone;
  private final Plugins plugins;

  Parts(ZoneId zone, Plugins plugins) {
    this.zone = zone;
    this.plugins = plugins;
  }

  /** In the order in which they may define a slot. */
  List<Part> of(ScheduleSpec spec) {
    return of(spec, List.of());
  }

  /** The enclosing schedules come innermost first. */
  private List<Part> of(ScheduleSpec spec, List<ScheduleSpec> enclosing) {
    List<ScheduleSpec> levels = Stream.concat(Stream.of(spec), enclosing.stream()).toList();
    List<Part> parts = new ArrayList<>();
    if (spec.base() instanceof ScheduleSpec.AnyOf anyOf) {
      anyOf.members().forEach(member -> parts.addAll(of(member, levels)));
    } else {
      bases(spec.base(), levels).forEach(base -> parts.add(modified(base, levels)));
    }
    if (!spec.interims().isEmpty()) {
      parts.replaceAll(part -> part.outside(spec.interims()));
    }
    for (ScheduleSpec.Interim interim : spec.interims()) {
      if (interim.schedule() != null) {
        of(interim.schedule(), enclosing)
            .forEach(part -> parts.add(part.within(interim.from(), interim.to())));
      }
    }
    return parts;
  }

  private List<Timetable> bases(ScheduleSpec.Base base, List<ScheduleSpec> levels) {
    if (base instanceof ScheduleSpec.Cron cron) {
      return cron.expressions().stream()
          .map(text -> CronExpression.parse(text).timetable())
          .toList();
    }
    if (base instanceof ScheduleSpec.Every every) {
      return List.of(SimpleTimetables.every(every.interval(), every.anchor()));
    }
    if (base instanceof ScheduleSpec.At at) {
      return List.of(SimpleTimetables.at(at.times()));
    }
    if (base instanceof ScheduleSpec.Rrule rule) {
      return List.of(new WallClock(new RecurrenceRule(rule.rule(), rule.start(), zone)));
    }
    if (base instanceof ScheduleSpec.BusinessDay days) {
      return List.of(
          SimpleTimetables.businessDays(days.numbers(), days.times(), calendarOf(levels)));
    }
    var plugin = (ScheduleSpec.FromPlugin) base;
    return List.of(new GuardedTimetable(plugin.name(), plugin.config(), plugins));
  }

  private Part modified(Timetable base, List<ScheduleSpec> levels) {
    ScheduleSpec.OnHoliday rule =
        levels.stream()
            .map(level -> level.days().onHoliday())
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(ScheduleSpec.OnHoliday.SKIP);
    boolean hasHolidays = levels.stream().anyMatch(level -> !level.days().holidays().isEmpty());
    Timetable slots =
        hasHolidays || rule != ScheduleSpec.OnHoliday.SKIP
            ? HolidayRules.apply(base, calendarOf(levels), rule, zone)
            : base;
    Duration grace =
        levels.stream().map(level -> level.timing().grace()).reduce(Duration.ZERO, Duration::plus);
    ScheduleSpec.Timing period =
        levels.stream()
            .map(ScheduleSpec::timing)
            .filter(timing -> timing.period() != null || timing.untilNext())
            .findFirst()
            .orElse(levels.get(0).timing());
    return new Part(
        slots, base, new ScheduleSpec.Timing(grace, period.period(), period.untilNext()));
  }

  private static BusinessDays calendarOf(List<ScheduleSpec> levels) {
    return BusinessDays.of(levels.stream().map(ScheduleSpec::days).toList());
  }
}

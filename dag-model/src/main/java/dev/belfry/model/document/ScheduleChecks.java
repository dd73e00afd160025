package dev.belfry.model.document;

import dev.belfry.model.ScheduleSpec;
import dev.belfry.model.text.Field;
import dev.belfry.model.timetable.CronExpression;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a valid schedule says to no effect. That is refused where the slots are others than it
 * seems to say, and is a warning where it is only pointless.
 */
final class ScheduleChecks {
  private static final int MAX_MONTH = 31;

  private final ZoneId zone;
  private final IdentityHashMap<ScheduleSpec, Field> fields;
  private final List<Strand> strands;

  /**
   * @param fields where the whole, and each schedule inside it, is written
   */
  ScheduleChecks(ScheduleSpec whole, ZoneId zone, IdentityHashMap<ScheduleSpec, Field> fields) {
    this.zone = zone;
    this.fields = fields;
    this.strands = Strand.allOf(whole);
  }

  void check() {
    strands.forEach(this::checkBase);
    fields.forEach(
        (spec, field) -> {
          governed(field.get("period"), spec, ScheduleChecks::periodOf);
          checkWeekend(field.get("weekend"), spec);
          checkOnHoliday(field.get("on_holiday"), spec);
        });
  }

  private void checkBase(Strand strand) {
    Field field = Objects.requireNonNull(fields.get(strand.levels().get(0)));
    if (strand.from().isAfter(strand.to())) {
      field.error(
          "it never applies, because its range is outside that of the interim around it",
          "move this interim up, beside that one");
    } else if (strand.base() instanceof ScheduleSpec.Cron cron) {
      checkCron(field.isMapping() ? field.get("cron") : field, cron);
    } else if (strand.base() instanceof ScheduleSpec.At at && !strand.moves()) {
      checkTimes(field.get("at"), at.times(), strand);
    } else if (strand.base() instanceof ScheduleSpec.BusinessDay days) {
      checkBusinessDays(field, days, strand);
    }
  }

  private static void checkCron(Field field, ScheduleSpec.Cron cron) {
    cron.expressions().stream()
        .flatMap(text -> CronExpression.parse(text).overlongStep().stream())
        .forEach(problem -> field.error(problem, "for an interval, use every, as in {every: 90m}"));
  }

  private void checkTimes(Field at, List<Instant> times, Strand strand) {
    times.stream()
        .filter(time -> time.isBefore(strand.from()) || time.isAfter(strand.to()))
        .findFirst()
        .ifPresent(
            time ->
                at.error(
                    time.atZone(zone).toLocalDateTime()
                        + " is outside its interim, so it never runs",
                    "widen from and to, or add an extra slot with any_of"));
  }

  private static void checkBusinessDays(
      Field schedule, ScheduleSpec.BusinessDay days, Strand strand) {
    if (days.times().isEmpty()) {
      schedule.get("time").error("the list is empty", "for midnight, leave time out");
    }
    long most = maxBusinessDays(strand.weekend());
    if (days.numbers().stream().anyMatch(number -> Math.abs(number) > most)) {
      schedule
          .get("business_day")
          .error("no month has more than " + most + " business days", "the last one is -1");
    }
  }

  private static long maxBusinessDays(List<DayOfWeek> weekend) {
    long most = 0;
    for (DayOfWeek first : DayOfWeek.values()) {
      most =
          Math.max(
              most,
              IntStream.range(0, MAX_MONTH)
                  .filter(day -> !weekend.contains(first.plus(day)))
                  .count());
    }
    return most;
  }

  private void checkWeekend(Field weekend, ScheduleSpec spec) {
    List<Strand> governed = governed(weekend, spec, level -> level.days().weekend());
    if (governed.isEmpty()
        || governed.stream().anyMatch(strand -> strand.countsBusinessDays() || strand.moves())) {
      return;
    }
    if (governed.stream().anyMatch(strand -> strand.hasSlotOnWeekend(zone))) {
      weekend.error(
          "it drops no slots, so the schedule would still run on those days",
          "name the days in a cron like \"0 9 * * MON-FRI\", or move the slots with on_holiday: next_business_day");
    } else {
      weekend.warn(
          "it drops no slots; it only tells business_day and on_holiday which days are off", null);
    }
  }

  private void checkOnHoliday(Field onHoliday, ScheduleSpec spec) {
    List<Strand> governed = governed(onHoliday, spec, level -> level.days().onHoliday());
    if (governed.isEmpty()) {
      return;
    }
    if (governed.stream().allMatch(Strand::countsBusinessDays)) {
      onHoliday.warn("it has no effect, because a business day is never a day off", null);
    } else if (spec.days().onHoliday() == ScheduleSpec.OnHoliday.SKIP
        && governed.stream().noneMatch(ScheduleChecks::needsSkip)) {
      onHoliday.warn(
          "it skips nothing, because there are no holidays",
          "add some, as in holidays: {country: DE}");
    }
  }

  /** Without holidays, skip can still keep a member's slots from moving as the others do. */
  private static boolean needsSkip(Strand strand) {
    return strand.levels().stream()
        .map(ScheduleSpec::days)
        .anyMatch(days -> !days.holidays().isEmpty() || Strand.moves(days.onHoliday()));
  }

  /** The strands that take a modifier from this schedule, with a warning if it is set for none. */
  private List<Strand> governed(
      Field modifier, ScheduleSpec spec, Function<ScheduleSpec, @Nullable Object> value) {
    if (!modifier.isSet()) {
      return List.of();
    }
    List<Strand> governed =
        strands.stream().filter(strand -> strand.takesFrom(spec, value)).toList();
    if (governed.isEmpty()) {
      modifier.warn("it has no effect, because every member of any_of has its own", null);
    }
    return governed;
  }

  private static ScheduleSpec.@Nullable Timing periodOf(ScheduleSpec spec) {
    return spec.timing().period() != null || spec.timing().untilNext() ? spec.timing() : null;
  }
}

package dev.belfry.model.document;

import dev.belfry.model.Plugins;
import dev.belfry.model.ScheduleSpec;
import dev.belfry.model.calendar.BusinessDays;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.Schedule;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One base of a schedule, with the modifiers and the range that reach it.
 *
 * @param levels its own schedule, and then each {@code any_of} around it
 */
record Strand(List<ScheduleSpec> levels, Instant from, Instant to) {
  /** Enough for a yearly slot to have met every day of the week. */
  private static final int DAYS_SAMPLED = 30;

  static List<Strand> allOf(ScheduleSpec whole) {
    return within(whole, List.of(), Instant.MIN, Instant.MAX).toList();
  }

  private static Stream<Strand> within(
      ScheduleSpec spec, List<ScheduleSpec> enclosing, Instant from, Instant to) {
    List<ScheduleSpec> levels = Stream.concat(Stream.of(spec), enclosing.stream()).toList();
    Stream<Strand> strands =
        spec.base() instanceof ScheduleSpec.AnyOf anyOf
            ? anyOf.members().stream().flatMap(member -> within(member, levels, from, to))
            : Stream.of(new Strand(levels, from, to));
    return Stream.concat(
        strands,
        spec.interims().stream()
            .flatMap(
                interim ->
                    interim.schedule() == null
                        ? Stream.empty()
                        : within(
                            interim.schedule(),
                            enclosing,
                            Times.later(from, interim.from()),
                            Times.earlier(to, interim.to()))));
  }

  static boolean moves(ScheduleSpec.@Nullable OnHoliday rule) {
    return rule != null && rule != ScheduleSpec.OnHoliday.SKIP;
  }

  /** Whether a slot on a day off goes to a business day. */
  boolean moves() {
    return moves(
        levels.stream()
            .map(level -> level.days().onHoliday())
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null));
  }

  ScheduleSpec.Base base() {
    return levels.get(0).base();
  }

  boolean countsBusinessDays() {
    return base() instanceof ScheduleSpec.BusinessDay;
  }

  List<DayOfWeek> weekend() {
    return BusinessDays.weekendOf(levels.stream().map(ScheduleSpec::days).toList());
  }

  /** Whether this very schedule is the innermost to set a modifier. */
  @SuppressWarnings("ReferenceEquality")
  boolean takesFrom(ScheduleSpec spec, Function<ScheduleSpec, @Nullable Object> modifier) {
    return levels.stream().filter(level -> modifier.apply(level) != null).findFirst().orElse(null)
        == spec;
  }

  /** A plugin's slots are not known here, and count as none. */
  boolean hasSlotOnWeekend(ZoneId zone) {
    if (base() instanceof ScheduleSpec.FromPlugin) {
      return false;
    }
    var slots = new Schedule(ScheduleSpec.of(base()), zone, Plugins.NONE);
    Function<Instant, Optional<LocalDate>> firstDayFrom =
        time ->
            slots
                .next(time.minusMillis(1))
                .filter(slot -> !slot.isAfter(to))
                .map(slot -> LocalDate.ofInstant(slot, zone));
    return Stream.iterate(
            firstDayFrom.apply(Times.later(from, Instant.EPOCH)),
            Optional::isPresent,
            day -> firstDayFrom.apply(day.orElseThrow().plusDays(1).atStartOfDay(zone).toInstant()))
        .limit(DAYS_SAMPLED)
        .map(day -> day.orElseThrow().getDayOfWeek())
        .anyMatch(weekend()::contains);
  }
}

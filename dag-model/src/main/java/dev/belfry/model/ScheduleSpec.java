package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A schedule as its document describes it: one base, and its modifiers. */
public record ScheduleSpec(Base base, Timing timing, Days days, List<Interim> interims) {

  public static ScheduleSpec of(Base base) {
    return new ScheduleSpec(
        base, new Timing(Duration.ZERO, null, false), new Days(List.of(), null, null), List.of());
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Cron.class, name = "cron"),
    @JsonSubTypes.Type(value = Every.class, name = "every"),
    @JsonSubTypes.Type(value = At.class, name = "at"),
    @JsonSubTypes.Type(value = Rrule.class, name = "rrule"),
    @JsonSubTypes.Type(value = BusinessDay.class, name = "business_day"),
    @JsonSubTypes.Type(value = AnyOf.class, name = "any_of"),
    @JsonSubTypes.Type(value = FromPlugin.class, name = "plugin")
  })
  public sealed interface Base {}

  public record Cron(List<String> expressions) implements Base {}

  public record Every(Duration interval, OffsetDateTime anchor) implements Base {}

  public record At(List<Instant> times) implements Base {}

  public record Rrule(String rule, LocalDateTime start) implements Base {}

  public record BusinessDay(List<Integer> numbers, List<LocalTime> times) implements Base {}

  public record AnyOf(List<ScheduleSpec> members) implements Base {}

  public record FromPlugin(String name, Map<String, @Nullable Object> config) implements Base {}

  /** With a period, or {@code untilNext}, a slot opens its data interval instead of closing it. */
  public record Timing(Duration grace, @Nullable Duration period, boolean untilNext) {}

  public record Days(
      List<Holidays> holidays, @Nullable List<DayOfWeek> weekend, @Nullable OnHoliday onHoliday) {}

  /** A published calendar of a country or a market, or else a list of dates. */
  public record Holidays(
      @Nullable String calendar, @Nullable String region, List<LocalDate> dates) {}

  public enum OnHoliday {
    SKIP,
    NEXT_BUSINESS_DAY,
    PREVIOUS_BUSINESS_DAY
  }

  /** Both ends are included. No schedule is a blackout. */
  public record Interim(Instant from, Instant to, @Nullable ScheduleSpec schedule) {}
}

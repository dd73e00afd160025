package dev.belfry.model.document;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.Limits;
import dev.belfry.model.ScheduleSpec;
import dev.belfry.model.text.Durations;
import dev.belfry.model.text.Field;
import dev.belfry.model.text.Scalars;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.CronExpression;
import dev.belfry.model.timetable.RecurrenceRule;
import dev.belfry.text.InvalidValue;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a timetable: a cron string, or one base with its modifiers. */
final class ScheduleReader {
  private static final List<String> BASES =
      List.of("cron", "every", "at", "rrule", "business_day", "any_of", "plugin");
  private static final List<String> KEYS =
      Stream.concat(
              BASES.stream(),
              Stream.of(
                  "time",
                  "config",
                  "grace",
                  "period",
                  "holidays",
                  "weekend",
                  "on_holiday",
                  "interim"))
          .toList();
  private static final Map<String, String> HINTS =
      Map.of(
          "timezone",
          "timezone is a key of the DAG",
          "start_date",
          "start_date is a key of the DAG",
          "interval",
          "use every",
          "after",
          "after stands alone, as the DAG's whole schedule");
  private static final int MAX_BUSINESS_DAYS = 31;

  private final ZoneId zone;
  private final @Nullable OffsetDateTime startDate;
  private final DaysReader days;
  private final IdentityHashMap<ScheduleSpec, Field> fields = new IdentityHashMap<>();
  private int parts;

  ScheduleReader(ZoneId zone, @Nullable OffsetDateTime startDate, DaysReader days) {
    this.zone = zone;
    this.startDate = startDate;
    this.days = days;
  }

  static boolean usesPlugin(Field schedule) {
    return schedule.get("plugin").isSet()
        || Stream.concat(
                schedule.get("any_of").items().stream(),
                schedule.get("interim").items().stream().map(interim -> interim.get("schedule")))
            .anyMatch(ScheduleReader::usesPlugin);
  }

  ScheduleSpec read(Field schedule) {
    int errorsBefore = schedule.problems().errorCount();
    ScheduleSpec whole = part(schedule);
    if (schedule.problems().errorCount() == errorsBefore) {
      new ScheduleChecks(whole, zone, fields).check();
    }
    return whole;
  }

  private ScheduleSpec part(Field schedule) {
    ScheduleSpec spec = schedule.isMapping() ? modified(schedule) : ScheduleSpec.of(cron(schedule));
    fields.put(spec, schedule);
    return spec;
  }

  private ScheduleSpec modified(Field schedule) {
    schedule.withKeys(KEYS, HINTS);
    Field period = schedule.get("period");
    var timing =
        new ScheduleSpec.Timing(
            schedule.get("grace").duration().orElse(Duration.ZERO),
            period.is("next") ? null : period.positiveDuration().orElse(null),
            period.is("next"));
    int errorsBefore = schedule.problems().errorCount();
    var spec =
        new ScheduleSpec(
            base(schedule), timing, days.read(schedule), interims(schedule.get("interim")));
    if (schedule.problems().errorCount() == errorsBefore) {
      checkDaysOff(schedule, spec);
    }
    return spec;
  }

  private ScheduleSpec.Base base(Field schedule) {
    List<Field> bases = BASES.stream().map(schedule::get).filter(Field::isWritten).toList();
    if (bases.size() != 1) {
      schedule.error(
          bases.isEmpty()
              ? "it has no base"
              : "it has both " + bases.get(0).name() + " and " + bases.get(1).name(),
          bases.isEmpty() ? "add one of " + String.join(", ", BASES) : "list them under any_of");
      return new ScheduleSpec.At(List.of());
    }
    Field base = bases.get(0).required();
    requireBeside(schedule.get("time"), "business_day", base);
    requireBeside(schedule.get("config"), "plugin", base);
    if (base.isSet() && base.items().isEmpty()) {
      base.error("the list is empty", null);
    }
    count(base, 1);
    return switch (base.name()) {
      case "cron" -> cron(base);
      case "every" ->
          new ScheduleSpec.Every(
              base.as(ScheduleReader::interval).orElse(Duration.ofDays(1)), origin());
      case "at" ->
          new ScheduleSpec.At(
              base.each(text -> Times.parse(text, zone)).stream().sorted().distinct().toList());
      case "rrule" ->
          new ScheduleSpec.Rrule(base.as(this::rule).orElse(""), origin().toLocalDateTime());
      case "business_day" ->
          new ScheduleSpec.BusinessDay(
              base.each(ScheduleReader::businessDay).stream().distinct().toList(),
              schedule.get("time").isSet()
                  ? schedule.get("time").each(Times::timeOfDay).stream().distinct().toList()
                  : List.of(LocalTime.MIDNIGHT));
      case "any_of" -> new ScheduleSpec.AnyOf(base.items().stream().map(this::part).toList());
      default ->
          new ScheduleSpec.FromPlugin(
              base.as(Scalars::id).orElse(""), schedule.get("config").plainMapping());
    };
  }

  private OffsetDateTime origin() {
    return requireNonNullElse(startDate, LocalDate.EPOCH.atStartOfDay(zone).toOffsetDateTime());
  }

  private ScheduleSpec.Cron cron(Field list) {
    count(list, list.items().size());
    return new ScheduleSpec.Cron(
        parts > Limits.SCHEDULE_PARTS
            ? List.of()
            : list.each(
                text -> {
                  CronExpression.parse(text);
                  return text.strip();
                }));
  }

  private void count(Field at, int more) {
    if (parts <= Limits.SCHEDULE_PARTS && parts + more > Limits.SCHEDULE_PARTS) {
      at.error("the schedule is over the limit of " + Limits.SCHEDULE_PARTS + " parts", null);
    }
    parts += more;
  }

  private static Duration interval(String text) {
    Duration interval = Durations.positive(text);
    if (interval.compareTo(Limits.MIN_INTERVAL) < 0) {
      throw new InvalidValue("it is under the limit of " + Durations.format(Limits.MIN_INTERVAL));
    }
    return interval;
  }

  private String rule(String text) {
    if (startDate == null) {
      throw new InvalidValue("it needs the DAG's start_date, as its DTSTART");
    }
    if (new RecurrenceRule(text, startDate.toLocalDateTime(), zone)
        .next(LocalDateTime.MIN)
        .isEmpty()) {
      throw new InvalidValue("'" + text + "' can never fire");
    }
    return text.strip();
  }

  private static int businessDay(String text) {
    int number = Scalars.number(text, -MAX_BUSINESS_DAYS, MAX_BUSINESS_DAYS);
    if (number == 0) {
      throw new InvalidValue("there is no business day 0", "the first is 1, and the last -1");
    }
    return number;
  }

  private List<ScheduleSpec.Interim> interims(Field list) {
    List<ScheduleSpec.Interim> interims = new ArrayList<>();
    for (Field item : list.items()) {
      count(item.withKeys(List.of("from", "to", "schedule")), 1);
      Optional<Instant> from = item.get("from").required().as(text -> Times.parse(text, zone));
      Optional<Instant> to = item.get("to").required().as(text -> Times.parseEnd(text, zone));
      Field schedule = item.get("schedule").required();
      ScheduleSpec replacement = schedule.is("none") || !schedule.isSet() ? null : part(schedule);
      if (from.isEmpty() || to.isEmpty() || parts > Limits.SCHEDULE_PARTS) {
        continue;
      }
      if (to.get().isBefore(from.get())) {
        item.get("to").error("it is before from", null);
      }
      if (interims.stream()
          .anyMatch(other -> !other.from().isAfter(to.get()) && !from.get().isAfter(other.to()))) {
        item.error(
            "this range overlaps an earlier one",
            "a range includes both its ends, and a bare date is the whole day");
      }
      interims.add(new ScheduleSpec.Interim(from.get(), to.get(), replacement));
    }
    interims.sort(comparing(ScheduleSpec.Interim::from));
    return interims;
  }

  private static void checkDaysOff(Field schedule, ScheduleSpec spec) {
    if (!spec.days().holidays().isEmpty() && wouldLoseAMonth(spec)) {
      schedule
          .get("holidays")
          .error(
              "the cron picks a day of the month, so a holiday would drop that month's run",
              "set on_holiday to next_business_day, previous_business_day or skip");
    }
  }

  private static boolean wouldLoseAMonth(ScheduleSpec spec) {
    if (spec.days().onHoliday() != null) {
      return false;
    }
    if (spec.base() instanceof ScheduleSpec.AnyOf anyOf) {
      return anyOf.members().stream().anyMatch(ScheduleReader::wouldLoseAMonth);
    }
    return spec.base() instanceof ScheduleSpec.Cron cron
        && cron.expressions().stream()
            .map(CronExpression::parse)
            .anyMatch(CronExpression::restrictsDayOfMonth);
  }

  private static void requireBeside(Field key, String wanted, Field base) {
    if (key.isSet() && !base.name().equals(wanted)) {
      key.error("it goes with " + wanted + " only", null);
    }
  }
}

package dev.belfry.templates.builtins;

import dev.belfry.templates.format.Numerals;
import dev.belfry.templates.format.Strftime;
import dev.belfry.templates.format.Strptime;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Moment;
import dev.belfry.templates.values.Values;
import dev.belfry.text.DateSpelling;
import dev.belfry.text.InvalidValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import org.apache.commons.lang3.StringUtils;

/** Times, lengths of time, and dates that are text, such as {@code ds}. */
final class TimeFunctions {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long SECONDS_PER_DAY = 86_400;

  /** Python's limit too. */
  private static final BigInteger MAX_MICROS =
      BigInteger.valueOf(999_999_999 * SECONDS_PER_DAY)
          .multiply(BigInteger.valueOf(MICROS_PER_SECOND));

  private static final Map<String, ChronoField> FIELDS =
      Map.of(
          "year", ChronoField.YEAR,
          "month", ChronoField.MONTH_OF_YEAR,
          "day", ChronoField.DAY_OF_MONTH,
          "hour", ChronoField.HOUR_OF_DAY,
          "minute", ChronoField.MINUTE_OF_HOUR,
          "second", ChronoField.SECOND_OF_MINUTE,
          "microsecond", ChronoField.MICRO_OF_SECOND);

  static final List<Builtin> FILTERS =
      List.of(
          Builtin.of("ds", call -> format(call, call.subject(), "%F")),
          Builtin.of("ds_nodash", call -> format(call, call.subject(), "%Y%m%d")),
          Builtin.of("ts_nodash", call -> format(call, call.subject(), "%Y%m%dT%H%M%S")),
          Builtin.of(
              "ds_add(days)", call -> shift(call.subject(), call.argument("days"), Period::ofDays)),
          Builtin.of(
              "add_months(months)",
              call -> shift(call.subject(), call.argument("months"), Period::ofMonths)),
          Builtin.of(
              "ds_format(format, output_format?)",
              call ->
                  call.optional("output_format").isEmpty()
                      ? format(call, call.subject(), call.argument("format"))
                      : reformat(call, call.subject(), call.argument("format"))));

  static final List<Builtin> METHODS =
      List.of(
          Builtin.of(
              "strftime(format)", call -> format(call, momentOf(call), call.argument("format"))),
          Builtin.of("isoformat", TimeFunctions::isoFormat),
          Builtin.of(
              "weekday", call -> Values.of(momentOf(call).inUtc().getDayOfWeek().getValue() - 1)),
          Builtin.of(
              "isoweekday", call -> Values.of(momentOf(call).inUtc().getDayOfWeek().getValue())),
          Builtin.of(
              "timestamp",
              call -> seconds(Duration.between(Instant.EPOCH, momentOf(call).instant()))),
          Builtin.of("total_seconds", TimeFunctions::totalSeconds));

  static final List<Builtin> MACROS =
      List.of(
          Builtin.of(
              "macros.ds_add(ds, days)",
              call -> shift(call.argument("ds"), call.argument("days"), Period::ofDays)),
          Builtin.of(
              "macros.ds_format(ds, input_format, output_format)",
              call -> reformat(call, call.argument("ds"), call.argument("input_format"))),
          Builtin.of(
              "macros.timedelta(days?, seconds?, microseconds?, milliseconds?, minutes?, hours?, weeks?)",
              TimeFunctions::timedelta));

  private TimeFunctions() {}

  static Optional<Object> attribute(Object owner, String name) {
    if (owner instanceof Moment moment) {
      return Optional.ofNullable(FIELDS.get(name)).map(moment.inUtc()::get).map(Values::of);
    }
    if (!(owner instanceof Duration span)) {
      return Optional.empty();
    }
    return switch (name) {
      case "days" -> Optional.of(Values.of(Math.floorDiv(span.getSeconds(), SECONDS_PER_DAY)));
      case "seconds" -> Optional.of(Values.of(Math.floorMod(span.getSeconds(), SECONDS_PER_DAY)));
      case "microseconds" -> Optional.of(Values.of(span.getNano() / 1000));
      default -> Optional.empty();
    };
  }

  static Optional<Object> arithmetic(String symbol, Object left, Object right) {
    boolean adds = symbol.equals("+");
    if (left instanceof Moment later && right instanceof Moment earlier && symbol.equals("-")) {
      return Optional.of(Duration.between(earlier.instant(), later.instant()));
    }
    if (right instanceof Duration span && (adds || symbol.equals("-"))) {
      Duration signed = adds ? span : span.negated();
      if (left instanceof Duration first) {
        return Optional.of(spanOf(micros(first).add(micros(signed))));
      }
      return left instanceof Moment moment ? Optional.of(moment.plus(signed)) : Optional.empty();
    }
    if (left instanceof Duration span && right instanceof Moment moment && adds) {
      return Optional.of(moment.plus(span));
    }
    Object factor = left instanceof Duration ? right : left;
    if ((left instanceof Duration ? left : right) instanceof Duration span
        && symbol.equals("*")
        && Values.isNumber(factor)) {
      return Optional.of(spanOf(micros(span).multiply(exactly(factor))));
    }
    return Optional.empty();
  }

  static Moment replace(Moment moment, Map<String, Object> fields) {
    if (!FIELDS.keySet().containsAll(fields.keySet())) {
      throw Fault.type(
          "a time's replace takes " + String.join(", ", new TreeSet<>(FIELDS.keySet())));
    }
    ToIntFunction<String> field =
        name -> Values.count(fields.getOrDefault(name, attribute(moment, name).orElseThrow()));
    try {
      return new Moment(
              LocalDate.of(
                      field.applyAsInt("year"), field.applyAsInt("month"), field.applyAsInt("day"))
                  .atTime(
                      field.applyAsInt("hour"),
                      field.applyAsInt("minute"),
                      field.applyAsInt("second"))
                  .with(ChronoField.MICRO_OF_SECOND, field.applyAsInt("microsecond"))
                  .toInstant(ZoneOffset.UTC))
          .plus(Duration.ZERO);
    } catch (DateTimeException e) {
      throw Fault.value("there is no time like <> with <>", moment, fields);
    }
  }

  private static Moment momentOf(Call call) {
    if (call.subject() instanceof Moment moment) {
      return moment;
    }
    throw Fault.expected("a time", call.subject())
        .hint("use logical_date, or for a date that is text, the filter ds_format");
  }

  private static String isoFormat(Call call) {
    Moment moment = momentOf(call);
    return format(
        call,
        moment,
        moment.inUtc().get(ChronoField.MICRO_OF_SECOND) == 0 ? "%FT%T+00:00" : "%FT%T.%f+00:00");
  }

  private static Object totalSeconds(Call call) {
    if (call.subject() instanceof Duration span) {
      return seconds(span);
    }
    throw Fault.expected("a timedelta", call.subject());
  }

  private static Duration timedelta(Call call) {
    BigDecimal micros = BigDecimal.ZERO;
    for (String name : call.builtin().parameters()) {
      ChronoUnit unit =
          switch (name) {
            case "microseconds" -> ChronoUnit.MICROS;
            case "milliseconds" -> ChronoUnit.MILLIS;
            default -> ChronoUnit.valueOf(name.toUpperCase(Locale.ROOT));
          };
      micros =
          micros.add(
              micros(unit.getDuration())
                  .multiply(exactly(call.given(name).orElse(BigInteger.ZERO))));
    }
    return spanOf(micros);
  }

  private static BigDecimal exactly(Object number) {
    if (!Double.isFinite(Values.decimal(number))) {
      throw Fault.value("<> is no length of time", number);
    }
    return Values.isWhole(number)
        ? new BigDecimal(Values.whole(number))
        : new BigDecimal(Values.decimal(number));
  }

  private static BigDecimal micros(Duration span) {
    return BigDecimal.valueOf(span.getSeconds())
        .movePointRight(6)
        .add(BigDecimal.valueOf(span.getNano() / 1000));
  }

  private static double seconds(Duration span) {
    return micros(span).movePointLeft(6).doubleValue();
  }

  private static Duration spanOf(BigDecimal micros) {
    BigInteger rounded = micros.setScale(0, RoundingMode.HALF_EVEN).toBigInteger();
    if (rounded.abs().compareTo(MAX_MICROS) > 0) {
      throw Fault.value("the timedelta is too long");
    }
    BigInteger[] parts = rounded.divideAndRemainder(BigInteger.valueOf(MICROS_PER_SECOND));
    return Duration.ofSeconds(parts[0].longValue(), parts[1].longValue() * 1000);
  }

  /** The result is spelt as the date was. The count may be text, as an output is. */
  private static String shift(Object date, Object count, IntFunction<Period> period) {
    String text = dateText(date);
    Object whole =
        Values.isText(count)
            ? Numerals.whole(Values.text(count), 10)
                .orElseThrow(() -> Fault.value("cannot read <> as a whole number", count))
            : count;
    boolean isCompact = text.matches("\\d{8}(T.*)?");
    int length = isCompact ? 8 : 10;
    DateTimeFormatter spelling =
        isCompact ? DateTimeFormatter.BASIC_ISO_DATE : DateTimeFormatter.ISO_LOCAL_DATE;
    try {
      LocalDate moved =
          LocalDate.parse(StringUtils.left(text, length), spelling)
              .plus(period.apply(Values.count(whole)));
      if (moved.getYear() < 1 || moved.getYear() > 9999) {
        throw Fault.value("<> moved by <> is outside the years 1 to 9999", date, count);
      }
      return moved.format(spelling) + text.substring(length);
    } catch (DateTimeException e) {
      throw notADate(date);
    }
  }

  private static String format(Call call, Object date, Object format) {
    return Strftime.format(timeOf(date), Values.text(format), format, call.budget());
  }

  private static String reformat(Call call, Object date, Object inputFormat) {
    return Strftime.format(
        Strptime.parse(dateText(date), date, inputFormat, call.budget()),
        call.text("output_format"),
        call.argument("output_format"),
        call.budget());
  }

  private static OffsetDateTime timeOf(Object date) {
    if (date instanceof Moment moment) {
      return moment.inUtc();
    }
    String text = dateText(date);
    try {
      return text.matches("[-\\d]+T.*")
          ? OffsetDateTime.parse(text)
          : DateSpelling.parse(text).atStartOfDay().atOffset(ZoneOffset.UTC);
    } catch (DateTimeException | InvalidValue e) {
      throw notADate(date);
    }
  }

  /** A param such as 20260131 is a number. */
  private static String dateText(Object date) {
    String text =
        date instanceof BigInteger number && number.bitLength() < Long.SIZE
            ? number.toString()
            : Values.text(date);
    if (text.length() > Strptime.MAX_LENGTH) {
      throw notADate(date);
    }
    return text;
  }

  private static Fault notADate(Object value) {
    return Fault.value("cannot read <> as one date", value).hint("write it like 2026-01-31");
  }
}

package dev.belfry.model.template;

import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.filter.Filter;
import dev.belfry.model.text.DateSpelling;
import dev.belfry.model.text.InvalidValue;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Date arithmetic on {@code ds}, {@code ts} and the like. Each filter takes a date or a time as
 * text, and gives text.
 */
final class DateFilters {
  private static final Map<Character, String> STRFTIME =
      Map.ofEntries(
          Map.entry('Y', "uuuu"),
          Map.entry('y', "uu"),
          Map.entry('m', "MM"),
          Map.entry('d', "dd"),
          Map.entry('j', "DDD"),
          Map.entry('H', "HH"),
          Map.entry('I', "hh"),
          Map.entry('M', "mm"),
          Map.entry('S', "ss"),
          Map.entry('p', "a"),
          Map.entry('z', "xx"),
          Map.entry('b', "MMM"),
          Map.entry('B', "MMMM"),
          Map.entry('a', "EEE"),
          Map.entry('A', "EEEE"),
          Map.entry('F', "uuuu-MM-dd"),
          Map.entry('T', "HH:mm:ss"));

  private record Named(String name, BiFunction<String, List<String>, String> work)
      implements Filter {
    @Override
    public String getName() {
      return name;
    }

    @Override
    public Object filter(
        @Nullable Object value, JinjavaInterpreter interpreter, String... arguments) {
      try {
        return work.apply(String.valueOf(value), List.of(arguments));
      } catch (DateTimeException | IndexOutOfBoundsException | NumberFormatException e) {
        throw new InvalidValue(
            name + "(" + String.join(", ", arguments) + ") cannot be applied to '" + value + "'");
      }
    }
  }

  private DateFilters() {}

  static List<Filter> all() {
    return List.of(
        new Named(
            "ds_add",
            (text, arguments) -> shift(text, Period.ofDays(Integer.parseInt(arguments.get(0))))),
        new Named(
            "add_months",
            (text, arguments) -> shift(text, Period.ofMonths(Integer.parseInt(arguments.get(0))))),
        new Named("ds_format", DateFilters::format));
  }

  /** The result is spelt as the input was. */
  private static String shift(String text, Period period) {
    if (text.matches("\\d{8}")) {
      return LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE)
          .plus(period)
          .format(DateTimeFormatter.BASIC_ISO_DATE);
    }
    return LocalDate.parse(text.substring(0, 10)).plus(period) + text.substring(10);
  }

  /** Takes the output's format, or as in Airflow the input's and then the output's. */
  private static String format(String text, List<String> formats) {
    TemporalAccessor time =
        formats.size() > 1
            ? formatter(formats.get(0)).parse(text)
            : text.contains("T")
                ? OffsetDateTime.parse(text)
                : DateSpelling.parse(text).atStartOfDay();
    return formatter(formats.get(formats.size() - 1)).format(time);
  }

  private static DateTimeFormatter formatter(String strftime) {
    var builder = new DateTimeFormatterBuilder();
    Matcher part = Pattern.compile("(?s)%(-?)(.)|[^%]+").matcher(strftime);
    while (part.find()) {
      char code = part.group(2) == null ? '\0' : part.group(2).charAt(0);
      switch (code) {
        case '\0' -> builder.appendLiteral(part.group());
        case '%' -> builder.appendLiteral('%');
        case 'G' -> builder.appendValue(IsoFields.WEEK_BASED_YEAR);
        case 'V' -> builder.appendValue(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2);
        case 'u' -> builder.appendValue(ChronoField.DAY_OF_WEEK);
        default -> {
          String pattern = STRFTIME.get(code);
          if (pattern == null) {
            throw new InvalidValue("ds_format has no %" + code);
          }
          builder.appendPattern(part.group(1).isEmpty() ? pattern : pattern.substring(0, 1));
        }
      }
    }
    return builder.toFormatter(Locale.ENGLISH);
  }
}

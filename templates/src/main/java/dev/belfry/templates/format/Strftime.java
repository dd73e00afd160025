package dev.belfry.templates.format;

import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Texts;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Writes a time by C's {@code %Y-%m-%d} codes, in English. */
public final class Strftime {
  private static final Pattern CODE = Pattern.compile("(?s)%([-_0^]?)(.?)");

  /** Codes that stand for several others. */
  private static final Map<String, String> SHORTHANDS =
      Map.of(
          "c", "%a %b %e %H:%M:%S %Y",
          "D", "%m/%d/%y",
          "x", "%m/%d/%y",
          "F", "%Y-%m-%d",
          "r", "%I:%M:%S %p",
          "R", "%H:%M",
          "T", "%H:%M:%S",
          "X", "%H:%M:%S");

  /** One code of a format, or with an empty code, text between codes. */
  record Part(String flag, String code, String text) {}

  private Strftime() {}

  /**
   * Writes a time as C's {@code strftime} does.
   *
   * @param source the value that holds the format, to blame for an unknown code
   */
  public static String format(OffsetDateTime time, String format, Object source, Budget budget) {
    var out = new StringBuilder();
    for (Part part : parts(format, budget)) {
      String text = part.code().isEmpty() ? part.text() : field(time, part, source);
      budget.append(out, part.flag().equals("^") ? Texts.upper(text) : text);
    }
    return out.toString();
  }

  static List<Part> parts(String format, Budget budget) {
    List<Part> parts = new ArrayList<>();
    int done = 0;
    for (Matcher match = CODE.matcher(format); match.find(); done = match.end()) {
      budget.spend(1);
      parts.add(new Part("", "", format.substring(done, match.start())));
      String longhand = match.group(1).isEmpty() ? SHORTHANDS.get(match.group(2)) : null;
      parts.addAll(
          longhand == null
              ? List.of(new Part(match.group(1), match.group(2), match.group()))
              : parts(longhand, budget));
    }
    parts.add(new Part("", "", format.substring(done)));
    return parts;
  }

  private static String field(OffsetDateTime time, Part part, Object source) {
    int weekday = time.getDayOfWeek().getValue();
    int hourOfTwelve = (time.getHour() + 11) % 12 + 1;
    return switch (part.code()) {
      case "Y" -> Integer.toString(time.getYear());
      case "y" -> padded(time.getYear() % 100, 2, '0', part);
      case "C" -> padded(time.getYear() / 100, 2, '0', part);
      case "G" -> Integer.toString(time.get(IsoFields.WEEK_BASED_YEAR));
      case "g" -> padded(time.get(IsoFields.WEEK_BASED_YEAR) % 100, 2, '0', part);
      case "m" -> padded(time.getMonthValue(), 2, '0', part);
      case "B" -> nameOf(time.getMonth());
      case "b", "h" -> nameOf(time.getMonth()).substring(0, 3);
      case "V" -> padded(time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2, '0', part);
      case "U" -> padded((time.getDayOfYear() + 6 - weekday % 7) / 7, 2, '0', part);
      case "W" -> padded((time.getDayOfYear() + 7 - weekday) / 7, 2, '0', part);
      case "j" -> padded(time.getDayOfYear(), 3, '0', part);
      case "d" -> padded(time.getDayOfMonth(), 2, '0', part);
      case "e" -> padded(time.getDayOfMonth(), 2, ' ', part);
      case "A" -> nameOf(time.getDayOfWeek());
      case "a" -> nameOf(time.getDayOfWeek()).substring(0, 3);
      case "u" -> Integer.toString(weekday);
      case "w" -> Integer.toString(weekday % 7);
      case "H" -> padded(time.getHour(), 2, '0', part);
      case "k" -> padded(time.getHour(), 2, ' ', part);
      case "I" -> padded(hourOfTwelve, 2, '0', part);
      case "l" -> padded(hourOfTwelve, 2, ' ', part);
      case "p" -> time.getHour() < 12 ? "AM" : "PM";
      case "P" -> time.getHour() < 12 ? "am" : "pm";
      case "M" -> padded(time.getMinute(), 2, '0', part);
      case "S" -> padded(time.getSecond(), 2, '0', part);
      case "f" -> padded(time.get(ChronoField.MICRO_OF_SECOND), 6, '0', part);
      case "s" -> Long.toString(time.toEpochSecond());
      case "z" -> time.format(DateTimeFormatter.ofPattern("xx", Locale.ROOT));
      case "Z" -> ZoneId.ofOffset("UTC", time.getOffset()).getId();
      case "n" -> "\n";
      case "t" -> "\t";
      case "%" -> "%";
      default -> throw unknown(part, source);
    };
  }

  static Fault unknown(Part part, Object source) {
    return Fault.value("<> has the unknown code " + part.text(), source);
  }

  static String nameOf(Enum<?> monthOrDay) {
    return StringUtils.capitalize(monthOrDay.name().toLowerCase(Locale.ROOT));
  }

  private static String padded(int number, int width, char padding, Part part) {
    return StringUtils.leftPad(
        Integer.toString(number),
        part.flag().equals("-") ? 0 : width,
        part.flag().equals("_") ? ' ' : part.flag().equals("0") ? '0' : padding);
  }
}

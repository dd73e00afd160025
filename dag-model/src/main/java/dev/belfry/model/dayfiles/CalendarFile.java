package dev.belfry.model.dayfiles;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.schemas.BelfryException;
import dev.belfry.text.InvalidValue;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.regex.Pattern;
import org.apache.commons.io.input.XmlStreamReader;

/** The dates in an iCalendar or CSV file. */
public final class CalendarFile {
  private static final int MAX_BYTES = 10 * 1024 * 1024;
  static final int MAX_DATES = 40_000;

  private CalendarFile() {}

  /** The zone decides on which date an event with a time in UTC falls. */
  public static NavigableSet<LocalDate> read(Path file, ZoneId zone) {
    String text = textOf(file);
    NavigableSet<LocalDate> dates =
        Pattern.compile("(?im)^\\s*BEGIN:VCALENDAR").matcher(text).find()
            ? ICalendarDates.read(text, zone)
            : CsvDates.read(text);
    if (dates.isEmpty()) {
      throw new InvalidValue("it marks no dates");
    }
    requireFew(dates.size());
    return dates;
  }

  static void requireFew(int dates) {
    if (dates > MAX_DATES) {
      throw new InvalidValue("it marks more than the limit of " + MAX_DATES + " dates");
    }
  }

  private static String textOf(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new InvalidValue("there is no such file", "the path is relative to the DAG's file");
    }
    if (file.toString().toLowerCase(Locale.ROOT).matches(".*\\.(xlsx?|ods|numbers)")) {
      throw new InvalidValue("it is a spreadsheet", "save it as CSV");
    }
    var text = new StringWriter();
    // This reader follows a byte order mark. Only dates matter, so names in a legacy encoding do no
    // harm.
    try (Reader reader = XmlStreamReader.builder().setPath(file).setCharset(UTF_8).get()) {
      if (Files.size(file) > MAX_BYTES) {
        throw new InvalidValue("it is over the limit of " + (MAX_BYTES >> 20) + " MB");
      }
      reader.transferTo(text);
    } catch (IOException e) {
      throw new InvalidValue("cannot read it: " + BelfryException.describe(e));
    }
    return text.toString();
  }
}

package dev.belfry.model.dayfiles;

import dev.belfry.model.text.Times;
import dev.belfry.text.DateSpelling;
import dev.belfry.text.InvalidValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * Finds the column of dates in a CSV file, whatever its separator, titles and spelling of dates.
 */
final class CsvDates {
  /** Spreadsheets count days from 1900 or from 1904, so these name no certain date. */
  private static final Pattern SERIAL_NUMBER = Pattern.compile("\\b[45]\\d{4}\\b");

  private record Row(long line, List<String> cells) {
    String cell(int column) {
      return column < cells.size() ? Times.withoutTime(cells.get(column)) : "";
    }
  }

  private record Column(List<Row> rows, int index, long dates) {}

  private CsvDates() {}

  static NavigableSet<LocalDate> read(String text) {
    // A separator that never occurs reads each line whole, for dates such as "December 25, 2026".
    List<Column> columns =
        Stream.of(",", ";", "\t", "|", "\0")
            .map(separator -> dateColumns(rowsOf(text, separator)))
            .filter(found -> !found.isEmpty())
            .reduce((best, other) -> other.get(0).dates() > best.get(0).dates() ? other : best)
            .orElseThrow(
                () ->
                    new InvalidValue(
                        "it has no column of dates",
                        SERIAL_NUMBER.matcher(text).find()
                            ? "numbers such as 46381 are a spreadsheet's own; format the column as dates, and save it again"
                            : "write dates like 2026-12-25, in a CSV or iCalendar file"));
    Column fullest = columns.get(0);
    NavigableSet<LocalDate> dates = datesOf(fullest);
    for (Column other : columns.subList(1, columns.size())) {
      // One stray date, as in a title row, is no column; nor is one that repeats a single value.
      Set<LocalDate> others =
          other.rows().stream()
              .flatMap(row -> readings(row.cell(other.index())).limit(1))
              .collect(Collectors.toSet());
      boolean differs =
          other.rows().stream()
              .anyMatch(
                  row ->
                      isDate(row.cell(other.index()))
                          && isDate(row.cell(fullest.index()))
                          && !row.cell(other.index()).equals(row.cell(fullest.index())));
      if (differs && (others.size() > 1 || other.dates() < fullest.dates())) {
        throw new InvalidValue(
            "columns "
                + (Math.min(fullest.index(), other.index()) + 1)
                + " and "
                + (Math.max(fullest.index(), other.index()) + 1)
                + " both hold dates, and they differ",
            "keep one column of dates, with a row for each day");
      }
    }
    return dates;
  }

  private static List<Row> rowsOf(String text, String separator) {
    CSVFormat format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(separator)
            .setTrim(true)
            .setIgnoreSurroundingSpaces(true)
            .setCommentMarker('#')
            .setTrailingData(true)
            .get();
    List<Row> rows = new ArrayList<>();
    try (CSVParser parser = CSVParser.parse(text, format)) {
      for (CSVRecord record : parser) {
        rows.add(new Row(parser.getCurrentLineNumber(), record.toList()));
        CalendarFile.requireFew(rows.size() / 2);
      }
    } catch (IOException | UncheckedIOException e) {
      // An unclosed quote under one separator can be plain text under another.
      return List.of();
    }
    return rows;
  }

  /** The columns that hold dates, with the most different dates first. */
  private static List<Column> dateColumns(List<Row> rows) {
    Map<Integer, List<String>> found = new TreeMap<>();
    for (Row row : rows) {
      for (int index = 0; index < row.cells().size(); index++) {
        if (isDate(row.cell(index))) {
          found.computeIfAbsent(index, key -> new ArrayList<>()).add(row.cell(index));
        }
      }
    }
    return found.entrySet().stream()
        .sorted(Comparator.comparingInt(column -> -Set.copyOf(column.getValue()).size()))
        .map(column -> new Column(rows, column.getKey(), column.getValue().size()))
        .toList();
  }

  private static NavigableSet<LocalDate> datesOf(Column column) {
    List<String> cells = new ArrayList<>();
    for (Row row : column.rows()) {
      String cell = row.cell(column.index());
      if (isDate(cell)) {
        cells.add(cell);
      } else if (!isDecoration(row, column, cells.isEmpty())) {
        throw new InvalidValue("line " + row.line() + " has '" + cell + "' where a date should be");
      }
    }
    List<NavigableSet<LocalDate>> readings = new ArrayList<>();
    for (DateSpelling.Order order : DateSpelling.Order.values()) {
      List<LocalDate> dates =
          cells.stream().flatMap(cell -> DateSpelling.read(cell, order).stream()).toList();
      if (dates.size() == cells.size()) {
        readings.add(new TreeSet<>(dates));
      }
    }
    if (readings.isEmpty()) {
      throw new InvalidValue(
          "some of its dates have the day first, and some the month", "write them like 2026-12-25");
    }
    if (Set.copyOf(readings).size() > 1) {
      throw new InvalidValue(
          "its dates are ambiguous: nothing shows whether the day or the month comes first",
          "write them like 2026-12-25");
    }
    return readings.get(0);
  }

  /**
   * Titles, headings, empty rows and notes. A row that may be a holiday with a mistyped date is
   * none of these.
   */
  private static boolean isDecoration(Row row, Column column, boolean aboveTheDates) {
    String cell = row.cell(column.index());
    if (DateSpelling.resemblesDate(cell)) {
      return false;
    }
    List<String> filled = row.cells().stream().filter(text -> !text.isEmpty()).toList();
    boolean isNote =
        filled.size() == 1
            && (cell.isEmpty() || !cell.matches("(?s)\\d.*") || cell.matches("\\d{4}"))
            && !isDate(filled.get(0));
    return aboveTheDates
        || filled.isEmpty()
        || isNote
        || column.rows().stream()
            .limit(5)
            .anyMatch(top -> top.line() < row.line() && top.cells().equals(row.cells()));
  }

  private static boolean isDate(String cell) {
    return cell.length() >= 6 && cell.length() <= 40 && readings(cell).findAny().isPresent();
  }

  private static Stream<LocalDate> readings(String cell) {
    return Arrays.stream(DateSpelling.Order.values())
        .flatMap(order -> DateSpelling.read(cell, order).stream());
  }
}

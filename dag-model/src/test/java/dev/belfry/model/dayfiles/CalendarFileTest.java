package dev.belfry.model.dayfiles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.text.InvalidValue;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CalendarFileTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  @TempDir Path folder;

  private List<String> read(byte[] bytes) throws IOException {
    return CalendarFile.read(Files.write(folder.resolve("days"), bytes), BERLIN).stream()
        .map(LocalDate::toString)
        .toList();
  }

  private List<String> read(String text) throws IOException {
    return read(text.getBytes(UTF_8));
  }

  private List<String> events(String... events) throws IOException {
    return read(
        "BEGIN:VCALENDAR\r\n"
            + Arrays.stream(events)
                .map(
                    event -> "BEGIN:VEVENT\r\n" + event.replace("|", "\r\n") + "\r\nEND:VEVENT\r\n")
                .collect(joining())
            + "END:VCALENDAR");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-04-03\n2026-12-25",
        "\uFEFFdate,name\r\n2026-04-03,Good Friday\r\n\r\n,\r\n2026-12-25,\"Christmas, first day\"\r\n",
        "sep=;\nFeiertage 2026;\n;\nName;Datum\nKarfreitag;03.04.2026\nWeihnachten;25.12.2026\nQuelle: Land;\n",
        "Holiday\tDay\nGood Friday\t4/3/2026\nChristmas\t12/25/2026\n",
        "03/04/2026|a\n25/12/2026|b\n",
        "Friday, April 3, 2026\nFriday, December 25, 2026\n",
        "3-Apr-26,x\n25-Dec-26,y\n",
        "3. April 2026;x\n25. Dezember 2026;y\n",
        "name,start,end\nx,2026-04-03 00:00:00,2026-04-03 00:00:00\ny,2026-12-25 00:00:00,2026-12-25 00:00:00\n",
        "updated,date\n2025-06-01,20260403\n2025-06-01,20261225\n",
        "# kept by finance\n 2026/4/3 \n2026/12/25\n2026/12/25\n"
      })
  void aCsvGivesTheSameDatesHoweverItIsSaved(String text) throws IOException {
    assertThat(read(text)).containsExactly("2026-04-03", "2026-12-25");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "x-UTF-16LE-BOM", "windows-1252"})
  void inAnyEncodingThatASpreadsheetWrites(String encoding) throws IOException {
    assertThat(read("Noël\t2026-12-25\r\n".getBytes(Charset.forName(encoding))))
        .containsExactly("2026-12-25");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
      03/04/2026~05/06/2026 => ambiguous
      25/12/2026~12/26/2026 => some of its dates have the day first
      date,name~2026-01-01,a~2026-02-30,b => line 3 has '2026-02-30'
      date,name~2026-01-01,a~to be fixed,b => line 3 has 'to be fixed'
      from,to~2026-01-01,2026-01-03~2026-05-01,2026-05-02 => columns 1 and 2 both hold dates
      name~Christmas => no column of dates
      date,name~46381,Christmas => format the column as dates
      BEGIN:VCALENDAR~BEGIN:VEVENT~DTSTART:20260101 => cut off
      """)
  void whatCouldLoseOrInventADateIsRefused(String text, String reason) {
    assertThatThrownBy(() -> read(text.replace('~', '\n')))
        .isInstanceOf(InvalidValue.class)
        .hasMessageContaining(reason);
  }

  @Test
  void anEventMarksEachDayUpToItsEnd() throws IOException {
    assertThat(
            events(
                "DTSTART;VALUE=DATE:20260101|DTEND;VALUE=DATE:20260103",
                "DTSTART:20260201|DTEND:20260201|RRULE:",
                "DTSTART:20260228T230000Z|DURATION:P1D",
                "DTSTART;TZID=\"a: b\":20260401T090000||DESCRIPTION:long| DTSTART:20260402|BEGIN:VALARM|DURATION:P9D|END:VALARM",
                "DTSTART:20260501|STATUS:CANCELLED"))
        .containsExactly("2026-01-01", "2026-01-02", "2026-02-01", "2026-03-01", "2026-04-01");
  }

  @Test
  void repeatsAreAddedRemovedAndReplaced() throws IOException {
    assertThat(
            events(
                "UID:x|DTSTART:20251225|RRULE:FREQ=YEARLY;UNTIL=20281231|EXDATE:20261225|RDATE:20300101,20300102",
                "UID:x|RECURRENCE-ID:20271225|DTSTART:20271227"))
        .containsExactly("2025-12-25", "2027-12-27", "2028-12-25", "2030-01-01", "2030-01-02");
  }
}

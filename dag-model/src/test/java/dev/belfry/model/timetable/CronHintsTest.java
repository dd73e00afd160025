package dev.belfry.model.timetable;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.belfry.text.InvalidValue;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronHintsTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
      0 15 10 ? * MON-FRI => drop the seconds, and write "15 10 ? * MON-FRI"
      0 0 12 * * ? => drop the seconds, and write "0 12 * * ?"
      0 */5 * * * * => drop the seconds, and write "*/5 * * * *"
      0 15 10 * * ? * => drop the seconds and the year, and write "15 10 * * ?"
      0 15 10 * * ? 2027 => drop the seconds and the year, and write "15 10 * * ?"; start_date and end_date bound the years
      0 15 10 ? * 6#3 => drop the seconds, and write "15 10 ? * 6#3"; Monday is 1 here, but 2 in Quartz and AWS, so name the days
      0 15 10 ? * FRI#3 => drop the seconds, and write "15 10 ? * FRI#3"
      30 15 10 * * * => drop the seconds, and write "15 10 * * *"; for other seconds than 0, use an rrule with BYSECOND
      */20 * * * * * => a cron has no seconds; write {every: 20s}
      * * * * * ? => a cron has no seconds; write {every: 1s}
      15 10 ? * MON-FRI * => drop the year, and write "15 10 ? * MON-FRI"
      0 10 * * ? * => drop the year, and write "0 10 * * ?"
      0 10 * * * 2027 => drop the year, and write "0 10 * * *"; start_date and end_date bound the years
      0 2 * * * /usr/bin/backup --all => drop what follows the fifth field, and write "0 2 * * *"
      CRON_TZ=Europe/Berlin 0 9 * * MON => give the DAG the key timezone: Europe/Berlin, and write "0 9 * * MON"
      TZ="Asia/Tokyo" @daily => give the DAG the key timezone: Asia/Tokyo, and write "@daily"
      0 9 * * * America/New_York => give the DAG the key timezone: America/New_York, and write "0 9 * * *"
      @every 1h30m => for an interval, write {every: 1h30m}
      0 9 * * => the fields are minute, hour, day of the month, month and day of the week
      """)
  void anotherDialectIsToldWhatToWrite(String cron, String hint) {
    assertThatExceptionOfType(InvalidValue.class)
        .isThrownBy(() -> CronExpression.parse(cron))
        .extracting(InvalidValue::hint)
        .isEqualTo(hint);
  }
}

package dev.belfry.model.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.text.InvalidValue;
import java.time.Duration;
import java.time.ZoneId;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  @ParameterizedTest
  @CsvSource({
    "500ms, 500",
    "90s, 90000",
    "1h30m, 5400000",
    "1H 30M, 5400000",
    "1.5h, 5400000",
    "2 days, 172800000",
    "1w, 604800000",
    "PT5M, 300000",
    "P1DT1S, 86401000",
    "P1W, 604800000",
    "0, 0"
  })
  void durations(String text, long millis) {
    assertThat(Durations.parse(text).toMillis()).isEqualTo(millis);
  }

  @ParameterizedTest
  @ValueSource(strings = {"5", "1.5", "", "m", "5x", "-5m", "1h30", "P1Y", "999999999999w"})
  void whatIsNoDuration(String text) {
    assertThatThrownBy(() -> Durations.parse(text)).isInstanceOf(InvalidValue.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-07-25T10:00",
        "2026-07-25 10:00:00",
        "2026-07-25t08:00:00.000z",
        "2026-07-25 09:00+01",
        "2026-07-25T13:30:00+0530",
        "2026/7/25 10:00 am",
        "25.07.2026 10:00",
        "July 25, 2026 08:00 UTC"
      })
  void times(String text) {
    assertThat(Times.parse(text, BERLIN)).isEqualTo("2026-07-25T08:00:00Z");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "03/04/2026",
        "2026-02-30",
        "2026-01-01 25:00",
        "2026-01-01T10:00+99",
        "tomorrow",
        "0001-01-01"
      })
  void whatIsNoTime(String text) {
    assertThatThrownBy(() -> Times.parse(text, BERLIN)).isInstanceOf(InvalidValue.class);
  }

  @Test
  void aBareDateAsAnUpperEndIsTheWholeDay() {
    assertThat(Times.parseEnd("2026-03-29", BERLIN)).isEqualTo("2026-03-29T21:59:59.999Z");
  }

  @Test
  void durationsAreShownInTheirTwoLargestUnitsOrAsAClock() {
    assertThat(
            Stream.of(0, 950, 1_250, 61_000, 93_784_000)
                .map(millis -> Durations.format(Duration.ofMillis(millis))))
        .containsExactly("0s", "950ms", "1.2s", "1m1s", "1d2h");
    assertThat(Durations.clock(Duration.ofSeconds(93_784))).isEqualTo("26:03:04");
  }
}

package dev.belfry.console.pages;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the charts share. */
final class Axis {
  private static final List<Duration> ROUND =
      Stream.of(
              "1ms 2ms 5ms 10ms 20ms 50ms 100ms 200ms 500ms 1s 2s 5s 10s 15s 30s 1m 2m 5m 10m 15m 30m 1h 2h 3h 6h 12h 1d 2d 5d 10d 20d 50d 100d"
                  .split(" "))
          .map(Durations::parse)
          .toList();

  /**
   * A limit further off than this many times the longest bar would flatten the bars, and is named
   * without a line.
   */
  static final int FURTHEST = 4;

  private Axis() {}

  /** Three to seven round lengths, from zero. */
  static List<Duration> ticks(Duration top) {
    Duration step =
        ROUND.stream()
            .filter(round -> top.dividedBy(round) <= 5)
            .findFirst()
            .orElse(top.dividedBy(4));
    return LongStream.rangeClosed(0, top.dividedBy(step)).mapToObj(step::multipliedBy).toList();
  }

  static String percent(double value) {
    return String.format(Locale.ROOT, "%.2f%%", value);
  }

  static Duration length(Instant start, @Nullable Instant end, Instant now) {
    return Durations.longer(Duration.ZERO, Duration.between(start, requireNonNullElse(end, now)));
  }
}

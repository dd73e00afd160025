package dev.belfry.scheduler.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.protocol.Marker;
import dev.belfry.protocol.Report;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;

class TimerWatermarkTest {
  private static final Instant START = Instant.parse("2026-03-02T00:00:00Z");

  private final Deque<SpecificRecord> sent = new ArrayDeque<>();
  private Instant lastStall = Instant.EPOCH;
  private final TimerWatermark watermark =
      new TimerWatermark(3, START, () -> true, () -> lastStall, sent::add);

  private Instant advance(int second, int dueSecond) {
    return watermark.advance(
        START.plusSeconds(second),
        after ->
            START.plusSeconds(dueSecond).isAfter(after)
                ? START.plusSeconds(dueSecond)
                : Instant.MAX);
  }

  private void echo(int second) {
    SpecificRecord record = sent.remove();
    watermark.readBack(
        record instanceof Report report ? report.getMarker() : (Marker) record,
        START.plusSeconds(second));
  }

  private void recover(int second) {
    advance(second, 999);
    assertThat(sent).singleElement().isInstanceOf(Marker.class);
    echo(second);
    advance(second, 999);
    assertThat(sent).singleElement().isInstanceOf(Report.class);
    echo(second);
  }

  @Test
  void afterAStartNothingFiresUntilWorkersCommandsAndReportsHaveBeenHeard() {
    assertThat(advance(1, 0)).isBefore(START);
    assertThat(sent).isEmpty();
    recover(3);
    assertThat(advance(4, 0)).isEqualTo(START.plusSeconds(3));
  }

  @Test
  void aDueTimerWaitsForOneMarker() {
    recover(3);
    advance(9, 10);
    assertThat(sent).isEmpty();
    advance(10, 10);
    assertThat(advance(11, 10)).isEqualTo(START.plusSeconds(3));
    echo(11);
    assertThat(sent).isEmpty();
    assertThat(advance(11, 10)).isEqualTo(START.plusSeconds(10));
  }

  @Test
  void aMarkerFromBeforeAStallCountsForNothing() {
    recover(3);
    advance(10, 10);
    lastStall = START.plusSeconds(60);
    echo(60);
    assertThat(advance(64, 10)).isEqualTo(START.plusSeconds(3));
    recover(65);
    assertThat(watermark.upSince(START.plusSeconds(70))).isEqualTo(START.plusSeconds(65));
  }

  @Test
  void afterTheClockHasGoneBackNothingFiresOnTheStrengthOfAnOldMarker() {
    recover(600);
    lastStall = lastStall.minusSeconds(600);

    assertThat(advance(1, 2)).isBefore(START);
    recover(4);
    assertThat(advance(4, 2)).isEqualTo(START.plusSeconds(4));
  }
}

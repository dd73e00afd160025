package dev.belfry.schemas;

import static java.time.Instant.EPOCH;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class CourtesyTest {
  private Instant now = EPOCH;
  private Instant neededUntil = Instant.MAX;
  private final Courtesy courtesy =
      new Courtesy(() -> now.isBefore(neededUntil), () -> now, time -> now = now.plus(time));

  @Test
  void itWaitsOnlyForAsLongAsTheMachineIsNeeded() {
    neededUntil = EPOCH.plusSeconds(1);
    courtesy.beforeShowing(now);
    courtesy.beforeShowing(now);
    assertThat(now).isEqualTo(neededUntil);
  }

  @Test
  void underLastingLoadItFallsThreeSecondsBehindAndNoFurther() {
    for (int second = 0; second < 60; second++) {
      courtesy.beforeShowing(EPOCH.plusSeconds(second));
      assertThat(now).isEqualTo(EPOCH.plusSeconds(second + 3));
    }
  }

  @Test
  void neitherAnOldRecordNorOneFromAFastClockWaits() {
    courtesy.beforeShowing(EPOCH.minusSeconds(3));
    courtesy.beforeShowing(EPOCH.plusSeconds(3600));
    assertThat(now).isEqualTo(EPOCH);
  }
}

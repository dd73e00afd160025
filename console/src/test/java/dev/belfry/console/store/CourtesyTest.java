package dev.belfry.console.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class CourtesyTest {
  private Duration now = Duration.ZERO;
  private Duration neededUntil = Duration.ZERO;
  private final Courtesy courtesy =
      new Courtesy(() -> now.compareTo(neededUntil) < 0, time -> now = now.plus(time));

  @Test
  void recordsGatherForAMomentAndAQuietTopicCostsNoWait() {
    courtesy.afterBatch(0, true);
    courtesy.beforeBatch(10);
    assertThat(now).isZero();
    courtesy.afterBatch(10, true);
    assertThat(now).hasMillis(250);
  }

  @Test
  void itWaitsForAsLongAsTheMachineIsNeeded() {
    neededUntil = Duration.ofSeconds(1);
    courtesy.afterBatch(0, true);
    courtesy.beforeBatch(10);
    assertThat(now).hasSeconds(1);
  }

  @Test
  void underLastingLoadItWaitsThreeSecondsAndThenCatchesUpWithoutAPause() {
    neededUntil = Duration.ofDays(1);
    courtesy.afterBatch(0, true);
    for (int batch = 0; batch < 5; batch++) {
      courtesy.beforeBatch(5000);
      courtesy.afterBatch(5000, false);
    }
    assertThat(now).hasSeconds(3);
  }
}

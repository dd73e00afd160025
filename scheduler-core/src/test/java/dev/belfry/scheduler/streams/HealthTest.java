package dev.belfry.scheduler.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.schemas.BelfryException;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HealthTest {
  private final RuntimeException full = new BelfryException("the disk is full");

  private long now = 1_000_000;
  private final Health health =
      new Health(new SteadyTime(() -> now, () -> now, OptionalLong::empty));

  @AfterEach
  void recover() {
    Meters.failingSince(null);
  }

  @Test
  void oneFailureIsNoTroubleAndTwoAreUntilHalfAMinuteHasPassedWithoutAnother() {
    health.survives(full);
    assertThat(health.trouble()).isEmpty();

    health.survives(full);
    now += 30_000;
    assertThat(health.trouble()).hasValue("the scheduler's threads keep failing: the disk is full");

    now += 1;
    assertThat(health.trouble()).isEmpty();
  }

  @Test
  void itGivesUpOnlyOnMoreThanTenFailuresWithinAMinute() {
    for (int failure = 0; failure < 50; failure++) {
      now += 7000;
      assertThat(health.survives(full)).isTrue();
    }

    assertThat(List.of(health.survives(full), health.survives(full))).containsExactly(true, false);
  }
}

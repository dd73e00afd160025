package dev.belfry.scheduler.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class SteadyTimeTest {
  private long wall = 5_000_000;
  private long monotonic = 100;
  private long uptime = 900;
  private final SteadyTime time =
      new SteadyTime(() -> wall, () -> monotonic, () -> OptionalLong.of(uptime));

  private void pass(long millis) {
    wall += millis;
    monotonic += millis;
    uptime += millis;
  }

  @Test
  void jumpsAddUpAndLeaveTheSteadyTimeAlone() {
    pass(50);
    wall += 7_200_000;
    assertThat(time.read().jumpedMillis()).isEqualTo(7_200_000);
    wall -= 7_220_000;
    pass(50);

    assertThat(time.read())
        .isEqualTo(new SteadyTime.Reading(Instant.ofEpochMilli(wall), 5_000_100, -20_000));
  }

  @Test
  void smallCorrectionsAreNoJumpHoweverManyThereAre() {
    for (int count = 0; count < 10; count++) {
      wall -= 300;
      assertThat(time.read().jumpedMillis()).isZero();
    }
  }

  @Test
  void timeThatAMachineSleptThroughHasPassed() {
    for (int night = 1; night <= 2; night++) {
      wall += 3_600_000;
      uptime += 3_600_010;

      assertThat(time.read().jumpedMillis()).isZero();
      assertThat(time.milliseconds()).isEqualTo(5_000_000 + night * 3_600_010L);
    }
  }
}

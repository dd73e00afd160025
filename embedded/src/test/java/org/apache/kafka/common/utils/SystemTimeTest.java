package org.apache.kafka.common.utils;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SystemTimeTest {
  private long wall = 100_000;
  private long nanos;
  private final SystemTime time = new SystemTime(() -> wall, () -> nanos);

  private long after(long millis) {
    wall += millis;
    nanos += millis * 1_000_000;
    return time.milliseconds();
  }

  @Test
  void itGoesOnWhenTheClockGoesBackAndMeetsItAgain() {
    assertThat(after(1000)).isEqualTo(101_000);
    wall -= 20_000;

    assertThat(List.of(after(0), after(2000), after(38_000), after(1000)))
        .containsExactly(101_000L, 102_000L, 121_000L, 122_000L);
  }

  @Test
  void itIsTheOneThatKafkaUses() {
    assertThat(Time.SYSTEM.getClass().getProtectionDomain().getCodeSource().getLocation().getPath())
        .doesNotContain("kafka-clients");
  }
}

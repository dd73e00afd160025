package dev.belfry.scheduler.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class StallDetectorTest {
  private long now = 10_000;
  private final StallDetector stalls = new StallDetector(() -> now);

  @Test
  void aThreadThatKeepsPollingHasNeverStalled() {
    for (int poll = 0; poll < 100; poll++) {
      now += 3000;
      stalls.noteAlive();
    }

    assertThat(stalls.lastStall()).isEqualTo(Instant.EPOCH);
  }

  @Test
  void aStallEndsWhenTheThreadIsNextSeenByWhoeverSeesItFirst() {
    now += 3001;
    stalls.noteAlive();
    now += 50;
    assertThat(stalls.lastStall()).isEqualTo(Instant.ofEpochMilli(13_001));

    now += 60_000;
    assertThat(stalls.lastStall()).isEqualTo(Instant.ofEpochMilli(now));
  }
}

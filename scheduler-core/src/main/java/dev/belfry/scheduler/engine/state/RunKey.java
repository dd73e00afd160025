package dev.belfry.scheduler.engine.state;

import java.time.Instant;

/** Where a run stands, or would stand, in its chain. */
public record RunKey(String text) implements Comparable<RunKey> {
  public static RunKey ofSlot(Instant slot) {
    return new RunKey(Keys.slotRun(slot));
  }

  public Chain chain() {
    return Chain.of(text);
  }

  public boolean isBefore(RunKey other) {
    return compareTo(other) < 0;
  }

  @Override
  public int compareTo(RunKey other) {
    return text.compareTo(other.text);
  }
}

package dev.belfry.console.store;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** When the projector leaves the machine to others. It never waits while it is catching up. */
final class Courtesy {
  private static final Duration MOMENT = Duration.ofMillis(250);
  private static final int MOST_MOMENTS = 12;

  private final BooleanSupplier isMachineNeeded;
  private final Consumer<Duration> pause;
  private boolean isCaughtUp;

  Courtesy(BooleanSupplier isMachineNeeded, Consumer<Duration> pause) {
    this.isMachineNeeded = isMachineNeeded;
    this.pause = pause;
  }

  /** Starting runs comes before showing them. */
  void beforeBatch(int records) {
    for (int moments = 0;
        records > 0 && isCaughtUp && moments < MOST_MOMENTS && isMachineNeeded.getAsBoolean();
        moments++) {
      pause.accept(MOMENT);
    }
  }

  /** Lets a moment's records gather into one commit. */
  void afterBatch(int records, boolean isCaughtUp) {
    this.isCaughtUp = isCaughtUp;
    if (records > 0 && isCaughtUp) {
      pause.accept(MOMENT);
    }
  }
}

package dev.belfry.schemas;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Starting runs comes before showing them. A reader that only shows holds fresh records back while
 * the machine is needed, and never waits while it is catching up.
 */
public final class Courtesy {
  private static final Duration MOMENT = Duration.ofMillis(250);
  private static final Duration LONGEST = Duration.ofSeconds(3);

  private final BooleanSupplier isMachineNeeded;
  private final InstantSource clock;
  private final Consumer<Duration> pause;

  public Courtesy(BooleanSupplier isMachineNeeded) {
    this(isMachineNeeded, InstantSource.system(), Threads::pause);
  }

  Courtesy(BooleanSupplier isMachineNeeded, InstantSource clock, Consumer<Duration> pause) {
    this.isMachineNeeded = isMachineNeeded;
    this.clock = clock;
    this.pause = pause;
  }

  public void beforeShowing(Instant writtenAt) {
    // The writer's clock may be ahead.
    if (writtenAt.isAfter(clock.instant())) {
      return;
    }
    Instant latest = writtenAt.plus(LONGEST);
    while (clock.instant().isBefore(latest) && isMachineNeeded.getAsBoolean()) {
      pause.accept(MOMENT);
    }
  }
}

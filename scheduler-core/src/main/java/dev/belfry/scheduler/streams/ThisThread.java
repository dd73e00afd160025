package dev.belfry.scheduler.streams;

/**
 * What one stream thread's consumer and processors share. Streams builds them apart from each
 * other.
 */
record ThisThread(Pace pace, StallDetector stalls) {
  private static final ThreadLocal<ThisThread> CURRENT =
      ThreadLocal.withInitial(
          () ->
              new ThisThread(
                  new Pace(SteadyTime.PROCESS::milliseconds),
                  new StallDetector(SteadyTime.PROCESS::milliseconds)));

  static ThisThread get() {
    return CURRENT.get();
  }
}

package dev.belfry.benchmarks;

import dev.belfry.harness.Installation;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;

/**
 * Shell tasks a second on Belfry and on db-scheduler, both timed by what the tasks write. This part
 * runs first, since db-scheduler lives in the benchmark's own JVM, which must be new for it too.
 */
final class ShellRates {
  private static final int ROUND =
      BelfryContender.WIDE_RUNS * Contender.WIDE_DAGS * Contender.WIDTH;
  private static final Duration FIRST = Duration.ofMinutes(1);
  private static final int WARM_UP_TASKS = 32_000;
  private static final int ROUNDS = 5;

  /** One system, and a way to have it run a round. */
  private static final class Side {
    final SharedWork work;
    final Runnable start;
    int done;

    Side(SharedWork work, Runnable start) {
      this.work = work;
      this.start = start;
    }

    /** Returns the seconds that it took. */
    double round() {
      done += ROUND;
      return work.secondsFor(ROUND, start);
    }

    void warmUp() {
      double seconds = 0;
      while (seconds < FIRST.toSeconds()) {
        seconds += round();
      }
      work.figures().put("shell tasks a second, in a new JVM's first minute", done / seconds);
      while (done < WARM_UP_TASKS) {
        round();
      }
    }
  }

  private ShellRates() {}

  static void measure(Installation installation, Figures figures) throws SQLException {
    try (var peer = new DbScheduler(installation)) {
      var other =
          new Side(
              new SharedWork(installation, figures.column(DbScheduler.NAME)),
              () -> peer.scheduleShells(ROUND));
      other.warmUp();
      try (var belfry = new BelfryContender(installation)) {
        var own =
            new Side(
                new SharedWork(installation, figures.column(Figures.BELFRY)),
                () -> belfry.trigger(SharedWork.wideDags(), BelfryContender.WIDE_RUNS));
        own.warmUp();
        takeTurns(own, other);
      }
    }
    figures.column(Ceilings.PROCESSES).put(SharedWork.WARM_SHELL_RATE, Ceilings.processRate());
  }

  /** A drift of the machine's speed then falls on both. */
  private static void takeTurns(Side own, Side other) {
    double[] ownRates = new double[ROUNDS];
    double[] otherRates = new double[ROUNDS];
    for (int number = 0; number < ROUNDS; number++) {
      ownRates[number] = ROUND / own.round();
      otherRates[number] = ROUND / other.round();
      System.err.printf(Locale.ROOT, "  %.0f against %.0f%n", ownRates[number], otherRates[number]);
    }
    own.work.figures().put(SharedWork.WARM_SHELL_RATE, Figures.median(Arrays.stream(ownRates)));
    other.work.figures().put(SharedWork.WARM_SHELL_RATE, Figures.median(Arrays.stream(otherRates)));
  }
}

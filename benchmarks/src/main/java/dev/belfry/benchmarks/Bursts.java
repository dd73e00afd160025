package dev.belfry.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Threads;
import dev.belfry.harness.Installation;
import dev.belfry.model.text.Times;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Many no-ops that fall due in the same second. Belfry and db-scheduler take turns, so that a drift
 * of the machine's speed falls on both.
 */
final class Bursts {
  static final int SIZE = 10_000;
  static final String TIME = "10,000 no-op DAGs due at once, s";
  private static final int WARM_UP_ROUNDS = 5;
  private static final int ROUNDS = 7;

  /** Long enough for the console and the database to come to rest. */
  private static final Duration TURN = Duration.ofSeconds(8);

  private Bursts() {}

  static void measure(Installation belfry, Figures figures) throws SQLException {
    belfry.up();
    try (var peer = new DbScheduler(belfry)) {
      Duration round = TURN.multipliedBy(2);
      Instant first = Instant.now().plusSeconds(20).truncatedTo(ChronoUnit.SECONDS);
      belfry.publish(
          BulkWork.documents(
              "burst",
              0,
              SIZE,
              "start_date: %s\nschedule: {every: %ds}\n%s"
                  .formatted(
                      first, round.toSeconds(), BelfryContender.tasks(1, task -> BulkWork.NOOP))));
      double[] own = new double[WARM_UP_ROUNDS + ROUNDS];
      double[] other = new double[own.length];
      for (int number = 0; number < own.length; number++) {
        // A turn that overran costs the next slot.
        Instant due =
            Stream.iterate(first, slot -> slot.plus(round))
                .filter(slot -> slot.minusSeconds(2).isAfter(Instant.now()))
                .findFirst()
                .orElseThrow();
        own[number] = burst(belfry, due);
        other[number] = peer.noops(SIZE, Times.later(due.plus(TURN), Instant.now().plusSeconds(4)));
        System.err.printf(Locale.ROOT, "  %.2f s against %.2f s%n", own[number], other[number]);
      }
      report(own, figures.column(Figures.BELFRY));
      report(other, figures.column(DbScheduler.NAME));
    }
  }

  private static void report(double[] seconds, Figures.Column figures) {
    figures.put(TIME, Figures.median(Arrays.stream(seconds).skip(WARM_UP_ROUNDS)));
    figures.put("the same, the first time in a new JVM, s", seconds[0]);
  }

  private static double burst(Installation belfry, Instant due) {
    // The runs of a slot that was passed over must not be counted.
    Threads.pause(Duration.between(Instant.now(), due.minusSeconds(1)));
    return Watcher.secondsUntilSuccess(
        belfry.cluster(),
        SIZE,
        () -> {
          assertThat(Instant.now()).isBefore(due);
          return due;
        });
  }
}

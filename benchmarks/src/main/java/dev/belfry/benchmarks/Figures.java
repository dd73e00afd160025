package dev.belfry.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;

/**
 * What each system measured for each piece of work. A name that has "a second" in it is a rate; of
 * any other, less is better.
 */
final class Figures {
  /** Where one system's figures go. */
  interface Column {
    void put(String work, double value);

    default void putPercentiles(String work, double[] millis, int... percentiles) {
      double[] sorted = Arrays.stream(millis).sorted().toArray();
      for (int percentile : percentiles) {
        put(
            work + ", p" + percentile + " ms",
            sorted[(int) Math.ceil(percentile / 100.0 * sorted.length) - 1]);
      }
    }
  }

  static final String BELFRY = "belfry";

  private final Map<String, Map<String, Double>> byWork = new LinkedHashMap<>();

  /** Of an odd number of values. */
  static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return sorted[sorted.length / 2];
  }

  /** The median of three rounds, after some that are not counted. */
  static double warmMedian(int warmUps, DoubleSupplier measure) {
    double[] rounds = DoubleStream.generate(measure).limit(warmUps + 3L).toArray();
    return median(Arrays.stream(rounds).skip(warmUps));
  }

  Column column(String system) {
    return (work, value) -> {
      byWork.computeIfAbsent(work, any -> new LinkedHashMap<>()).put(system, value);
      System.err.println("  " + work + ": " + format(value));
    };
  }

  /** In Markdown. A ratio above 1 means that Belfry is ahead. */
  String tables() {
    var compared =
        new StringBuilder(
            "| work | Belfry | beside | its figure | Belfry's lead |\n|---|--:|---|--:|--:|\n");
    var alone = new StringBuilder("\n| work | Belfry |\n|---|--:|\n");
    byWork.forEach(
        (work, values) -> {
          double own = values.getOrDefault(BELFRY, Double.NaN);
          if (values.keySet().equals(Set.of(BELFRY))) {
            alone.append("| %s | %s |\n".formatted(work, format(own)));
          }
          List<String> peers =
              values.keySet().stream().filter(system -> !system.equals(BELFRY)).toList();
          for (String peer : peers) {
            double other = requireNonNull(values.get(peer));
            String lead = peer.equals(peers.get(0)) ? work + " | " + format(own) : " | ";
            compared.append(
                "| %s | %s | %s | %s× |\n"
                    .formatted(
                        lead,
                        peer,
                        format(other),
                        format(work.contains("a second") ? own / other : other / own)));
          }
        });
    return compared.append(alone).toString();
  }

  private static String format(double value) {
    return Double.isNaN(value)
        ? "–"
        : String.format(Locale.ROOT, value >= 20 ? "%,.0f" : value >= 2 ? "%.1f" : "%.2f", value);
  }
}

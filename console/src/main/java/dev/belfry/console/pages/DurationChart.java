package dev.belfry.console.pages;

import dev.belfry.console.query.RunQueries.RunInfo;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs as bars, against the mean of the successful ones and the SLA. */
public record DurationChart(List<RunInfo> runs, Map<String, Duration> lines, Duration top) {
  private static final double PLOT = 88;
  private static final double MARGIN = 4;

  static DurationChart of(List<RunInfo> all, @Nullable Duration sla) {
    List<RunInfo> runs = all.stream().filter(run -> run.startDate() != null).toList();
    Map<String, Duration> lines = new LinkedHashMap<>();
    runs.stream()
        .filter(run -> run.state().equals("success"))
        .mapToLong(run -> run.duration().toMillis())
        .average()
        .ifPresent(mean -> lines.put("mean", Duration.ofMillis((long) mean)));
    if (sla != null) {
      lines.put("SLA", sla);
    }
    return new DurationChart(
        runs,
        lines,
        Stream.of(
                runs.stream().map(RunInfo::duration),
                lines.values().stream(),
                Stream.of(Duration.ofMillis(1)))
            .flatMap(Function.identity())
            .max(Comparator.naturalOrder())
            .orElseThrow());
  }

  public String x(int index) {
    return percent(index * step() + step() * 0.15);
  }

  public String barWidth() {
    return percent(step() * 0.7);
  }

  public String y(Duration length) {
    return percent(100 - MARGIN - share(length));
  }

  public String height(Duration length) {
    return percent(share(length));
  }

  private double step() {
    return 100.0 / Math.max(24, runs.size());
  }

  private double share(Duration length) {
    return Math.max(0.6, PLOT * length.toMillis() / top.toMillis());
  }

  private static String percent(double value) {
    return String.format(Locale.ROOT, "%.2f%%", value);
  }
}

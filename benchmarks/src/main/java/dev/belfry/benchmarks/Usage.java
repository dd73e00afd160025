package dev.belfry.benchmarks;

import dev.belfry.client.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** What trees of processes take from the machine, by Linux's accounts. */
final class Usage {
  private static final Duration WINDOW = Duration.ofSeconds(20);
  private static final double TICKS_A_SECOND = 100;

  private Usage() {}

  static double cpuPercent(List<Long> roots) {
    double before = cpuSeconds(roots);
    Threads.pause(WINDOW);
    return 100 * (cpuSeconds(roots) - before) / WINDOW.toSeconds();
  }

  /** Proportional set size, so that pages which processes share count once. */
  static double mebibytes(List<Long> roots) {
    return read(roots, "smaps_rollup")
            .flatMap(String::lines)
            .filter(line -> line.startsWith("Pss:"))
            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
            .sum()
        / 1024.0;
  }

  /** Their own time, and that of the children that they have reaped. */
  static double cpuSeconds(List<Long> roots) {
    return read(roots, "stat")
            .flatMap(
                line ->
                    Arrays.stream(line.substring(line.lastIndexOf(')') + 1).split(" "))
                        .skip(12)
                        .limit(4))
            .mapToLong(Long::parseLong)
            .sum()
        / TICKS_A_SECOND;
  }

  private static Stream<String> read(List<Long> roots, String file) {
    return roots.stream()
        .flatMap(pid -> ProcessHandle.of(pid).stream())
        .flatMap(root -> Stream.concat(Stream.of(root), root.descendants()))
        .map(
            process -> {
              try {
                return Files.readString(Path.of("/proc", Long.toString(process.pid()), file));
              } catch (IOException e) {
                return ""; // It has just ended.
              }
            });
  }
}

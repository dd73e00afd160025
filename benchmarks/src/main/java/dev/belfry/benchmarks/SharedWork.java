package dev.belfry.benchmarks;

import static org.awaitility.Awaitility.await;

import dev.belfry.client.Threads;
import dev.belfry.harness.Installation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The work that every {@link Contender} does. All times come from the tasks' own side effects. */
record SharedWork(Installation installation, Figures.Column figures) {
  static final String SHELL_RATE = "shell tasks a second";

  static final String WARM_SHELL_RATE = "shell tasks a second, once warm";
  private static final int CHAINS = 8;
  private static final int SLOTS = 10;

  static String stamp(Path file) {
    return "echo $EPOCHREALTIME >> '" + file + "'";
  }

  /**
   * @param runs of each wide DAG, so that fast and slow systems are each timed over about ten
   *     seconds
   */
  void runOn(Contender contender, int runs) {
    try (contender) {
      if (!contender.processes().isEmpty()) {
        Threads.pause(Duration.ofSeconds(20));
        figures.put("idle CPU, % of a core", Usage.cpuPercent(contender.processes()));
        figures.put("idle memory, MiB", Usage.mebibytes(contender.processes()));
      }
      figures.put(SHELL_RATE, Figures.warmMedian(1, () -> wide(contender, runs)));
      chains(contender);
      slots(contender);
    }
  }

  static List<String> wideDags() {
    return IntStream.range(0, Contender.WIDE_DAGS).mapToObj(number -> "wide" + number).toList();
  }

  /**
   * Starts that many tasks of the wide DAGs, and returns the seconds from the first to the last.
   */
  double secondsFor(int tasks, Runnable start) {
    installation.write("wide", "");
    start.run();
    double[] times = stamps("wide", tasks);
    return (times[times.length - 1] - times[0]) / 1000;
  }

  private double wide(Contender contender, int runs) {
    int tasks = runs * Contender.WIDE_DAGS * Contender.WIDTH;
    double seconds = secondsFor(tasks, () -> contender.trigger(wideDags(), runs));
    Threads.pause(Duration.ofSeconds(3));
    return (tasks - 1) / seconds;
  }

  private void chains(Contender contender) {
    for (int run = 1; run <= CHAINS; run++) {
      contender.trigger(List.of("chain"), 1);
      stamps("callback", run);
      Threads.pause(Duration.ofMillis(500));
    }
    double[] commands = stamps("chain", CHAINS * Contender.LENGTH);
    double[] callbacks = stamps("callback", CHAINS);
    figures.putPercentiles(
        "one command to the next",
        IntStream.range(0, commands.length)
            .filter(index -> index % Contender.LENGTH > 0)
            .mapToDouble(index -> commands[index] - commands[index - 1])
            .toArray(),
        50,
        99);
    figures.putPercentiles(
        "last command to the callback",
        IntStream.range(0, CHAINS)
            .mapToDouble(run -> callbacks[run] - commands[(run + 1) * Contender.LENGTH - 1])
            .toArray(),
        50);
  }

  /** The first run may be for a slot that passed during the pause. */
  private void slots(Contender contender) {
    contender.setSlotPaused(false);
    double[] starts = stamps("slot", SLOTS + 1);
    contender.setSlotPaused(true);
    figures.putPercentiles(
        "slot due to command running",
        Arrays.stream(starts)
            .skip(1)
            .map(start -> start % (1000.0 * Contender.SLOT_SECONDS))
            .toArray(),
        50);
  }

  /** Waits for that many, and returns them in order, in milliseconds. */
  double[] stamps(String file, int count) {
    await()
        .atMost(Duration.ofMinutes(10))
        .pollInterval(Duration.ofMillis(250))
        .until(() -> installation.lines(file).size() >= count);
    return installation.lines(file).stream()
        .mapToDouble(line -> 1000 * Double.parseDouble(line.replace(',', '.')))
        .sorted()
        .toArray();
  }
}

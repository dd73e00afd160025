package dev.belfry.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.belfry.harness.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each part in a folder of its own, one after the other, and prints what they measured. */
public final class Benchmarks {
  private interface Part {
    void measure(Installation installation, Figures figures) throws Exception;
  }

  /** A part whose figures are all one system's. */
  private interface Solo {
    void measure(Installation installation, Figures.Column figures) throws Exception;
  }

  private Benchmarks() {}

  /** Parts that are compared run next to each other, since a shared machine's speed drifts. */
  private static Map<String, Part> parts() {
    Map<String, Part> parts = new LinkedHashMap<>();
    BiConsumer<String, Solo> add =
        (name, solo) ->
            parts.put(
                name,
                (installation, figures) ->
                    solo.measure(
                        installation,
                        figures.column(name.replaceFirst("^belfry-.*", Figures.BELFRY))));
    parts.put("shell", ShellRates::measure);
    add.accept("belfry", shared(BelfryContender::new, BelfryContender.WIDE_RUNS));
    add.accept("airflow-tuned", shared(installation -> new Airflow(installation, true), 1));
    add.accept("airflow-stock", shared(installation -> new Airflow(installation, false), 1));
    add.accept("temporal", shared(Temporal::new, 3));

    add.accept("bare-loop", Ceilings::bareLoop);
    add.accept("belfry-bulk", (installation, figures) -> new BulkWork(installation, figures).run());
    parts.put("bursts", Bursts::measure);
    add.accept("bare-burst", BareBurst::measure);
    add.accept(
        "belfry-history", (installation, figures) -> new HistoryWork(installation, figures).run());
    add.accept(
        "belfry-alerts", (installation, figures) -> new AlertWork(installation, figures).run());
    add.accept("belfry-floods", (installation, figures) -> new Floods(installation, figures).run());
    add.accept(
        "belfry-scale", (installation, figures) -> new ScaleWork(installation, figures).run());
    return parts;
  }

  private static Solo shared(Function<Installation, Contender> start, int runs) {
    return (installation, figures) ->
        new SharedWork(installation, figures).runOn(start.apply(installation), runs);
  }

  public static void main(String[] arguments) throws IOException {
    ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME))
        .setLevel(ch.qos.logback.classic.Level.ERROR);
    Map<String, Part> parts = parts();
    if (!parts.keySet().containsAll(List.of(arguments))) {
      System.err.println("The parts are " + String.join(", ", parts.keySet()) + ".");
      System.exit(2);
    }
    var figures = new Figures();
    boolean complete = true;
    for (String name : arguments.length == 0 ? List.copyOf(parts.keySet()) : List.of(arguments)) {
      complete &= run(name, requireNonNull(parts.get(name)), figures);
    }
    System.out.print(figures.tables());
    System.exit(complete ? 0 : 1);
  }

  private static boolean run(String name, Part part, Figures figures) throws IOException {
    // PostgreSQL may run as another user, who must be able to pass through.
    Path folder =
        Files.setPosixFilePermissions(
            Files.createTempDirectory("belfry-benchmark"),
            PosixFilePermissions.fromString("rwx--x--x"));
    System.err.println(name + "…");
    try (var installation = new Installation(folder)) {
      installation.useDefaults();
      part.measure(installation, figures);
    } catch (Exception | AssertionError e) {
      System.err.println(name + " could not be measured: " + e + "\nIts files are in " + folder);
      return false;
    }
    org.apache.commons.io.FileUtils.deleteQuietly(folder.toFile());
    return true;
  }
}

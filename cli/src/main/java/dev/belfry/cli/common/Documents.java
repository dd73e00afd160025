package dev.belfry.cli.common;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.belfry.client.history.PublishedDag;
import dev.belfry.model.Dag;
import dev.belfry.model.StoredForm;
import dev.belfry.model.Task;
import dev.belfry.model.document.DagFiles;
import dev.belfry.schemas.BelfryException;
import dev.belfry.text.Spelling;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** DAG files as the command line reads them. */
public final class Documents {
  private Documents() {}

  /** Reads them, and says all that is wrong or doubtful. */
  public static List<DagFiles.Entry> read(List<Path> paths, Terminal terminal, Settings settings) {
    return scan(paths, terminal, settings).entries();
  }

  /** The same, for a caller that must know whether any DAG may be missing. */
  public static DagFiles.Scan scan(List<Path> paths, Terminal terminal, Settings settings) {
    DagFiles.Scan scan = scanQuietly(paths, terminal, settings);
    scan.entries().forEach(entry -> report(entry, terminal));
    return scan;
  }

  /** Leaves it to the caller to report the problems of the documents that it wants. */
  public static List<DagFiles.Entry> readQuietly(
      List<Path> paths, Terminal terminal, Settings settings) {
    return scanQuietly(paths, terminal, settings).entries();
  }

  private static DagFiles.Scan scanQuietly(List<Path> paths, Terminal terminal, Settings settings) {
    DagFiles.Scan scan = DagFiles.scan(paths, settings.surroundings());
    scan.warnings().forEach(terminal::note);
    if (scan.entries().isEmpty()) {
      throw new BelfryException(
          "there is no DAG in " + paths.stream().map(Path::toString).collect(joining(", ")));
    }
    return scan;
  }

  public static void report(DagFiles.Entry entry, Terminal terminal) {
    entry
        .document()
        .problems()
        .forEach(problem -> terminal.note(problem.describe(entry.file().toString())));
  }

  public static Dag dagOf(PublishedDag published) {
    try {
      return StoredForm.readDag(published.version().getDag());
    } catch (BelfryException e) {
      throw new BelfryException("cannot read " + published.id() + ": " + e.getMessage(), e);
    }
  }

  /**
   * Warns of each DAG that one of these waits for or follows, and that is neither among them nor
   * published.
   */
  public static List<String> missingDags(
      List<DagFiles.Entry> entries, Supplier<Set<String>> published) {
    Set<String> own =
        entries.stream()
            .map(entry -> entry.document().dagId())
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
    Map<String, Set<String>> wanting = new TreeMap<>();
    entries.stream()
        .map(entry -> entry.document().dag())
        .filter(Objects::nonNull)
        .forEach(
            dag ->
                Stream.concat(
                        dag.scheduling().after().stream(),
                        dag.tasks().stream()
                            .flatMap(task -> task.order().waitFor().stream())
                            .map(Task.WaitFor::dag))
                    .filter(other -> !own.contains(other))
                    .forEach(
                        other ->
                            wanting.computeIfAbsent(other, any -> new TreeSet<>()).add(dag.id())));
    Set<String> known = wanting.isEmpty() ? Set.of() : published.get();
    wanting.keySet().removeAll(known);
    return wanting.entrySet().stream()
        .map(
            missing ->
                "warning: there is no DAG "
                    + missing.getKey()
                    + ", so "
                    + String.join(", ", missing.getValue())
                    + " will wait until there is"
                    + Spelling.hint(
                            missing.getKey(), Stream.concat(own.stream(), known.stream()).toList())
                        .map(hint -> "; " + hint)
                        .orElse(""))
        .toList();
  }

  /** The text of each valid one, by its id. */
  public static Map<String, String> textsOf(List<DagFiles.Entry> entries) {
    Map<String, String> texts = new LinkedHashMap<>();
    entries.stream()
        .map(DagFiles.Entry::document)
        .filter(document -> document.dag() != null)
        .forEach(document -> texts.put(requireNonNull(document.dagId()), document.text()));
    return texts;
  }
}

package dev.belfry.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.belfry.model.document.DagFiles;
import dev.belfry.schemas.BelfryException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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

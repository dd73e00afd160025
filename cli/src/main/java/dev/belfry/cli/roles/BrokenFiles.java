package dev.belfry.cli.roles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.belfry.console.query.FolderReport;
import dev.belfry.model.Limits;
import dev.belfry.model.document.DagDocument;
import dev.belfry.model.document.DagFiles;
import dev.belfry.model.document.DagReader;
import dev.belfry.model.text.Problem;
import dev.belfry.model.text.Scalars;
import dev.belfry.text.Spelling;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is broken in a watched folder, and whose document that is. It remembers each file's DAGs,
 * since a broken one may state none.
 */
final class BrokenFiles {
  /**
   * A document to be published so that it is rejected, and listeners hear of it.
   *
   * @param fault null if the scheduler will find the same errors itself
   */
  record Rejection(String text, @Nullable String fault) {}

  /** The rejections are by DAG. */
  record Findings(List<FolderReport.BrokenFile> files, Map<String, Rejection> rejections) {}

  /** For a file that is no YAML, and that has not been seen whole. */
  private static final Pattern STATED_ID = Pattern.compile("(?m)^dag_id: *[\"']?([^\\s\"']+)");

  private final Map<Path, Set<String>> dagsOf = new HashMap<>();

  Findings in(DagFiles.Scan scan) {
    Map<Path, List<DagFiles.Entry>> byFile =
        new TreeMap<>(scan.entries().stream().collect(Collectors.groupingBy(DagFiles.Entry::file)));
    Set<String> stated = idsIn(scan.entries());
    dagsOf.keySet().removeIf(file -> !Files.exists(file));
    dagsOf.values().forEach(ids -> ids.removeAll(stated));
    dagsOf.values().removeIf(Set::isEmpty);
    Stream.concat(dagsOf.keySet().stream(), scan.blankFiles().stream())
        .forEach(
            file ->
                byFile.putIfAbsent(
                    file, List.of(DagFiles.unusable(file, "the file holds no DAG"))));
    var findings = new Findings(new ArrayList<>(), new LinkedHashMap<>());
    byFile.forEach(
        (file, entries) -> {
          Set<String> kept = idsIn(entries);
          for (DagFiles.Entry entry : entries) {
            String id = entry.document().dagId();
            if (entry.document().dag() == null) {
              Set<String> ids =
                  id == null ? dagsOf.getOrDefault(file, guessIds(entry, stated)) : Set.of(id);
              kept.addAll(ids);
              note(entry, ids, findings);
            }
          }
          dagsOf.put(file, kept);
        });
    return findings;
  }

  private static Set<String> guessIds(DagFiles.Entry entry, Set<String> stated) {
    return STATED_ID
        .matcher(entry.document().text())
        .results()
        .map(line -> line.group(1))
        .filter(id -> Scalars.isId(id) && !stated.contains(id))
        .collect(Collectors.toSet());
  }

  private static void note(DagFiles.Entry entry, Set<String> ids, Findings findings) {
    List<Problem> errors = entry.document().errors();
    String error =
        errors.get(0).describe(entry.file().toString())
            + (errors.size() == 1
                ? ""
                : "\nand " + Spelling.count(errors.size() - 1, "more error"));
    if (ids.isEmpty()) {
      findings.files().add(new FolderReport.BrokenFile(null, error));
    }
    for (String id : ids) {
      findings.files().add(new FolderReport.BrokenFile(id, error));
      findings.rejections().putIfAbsent(id, rejectionOf(entry.document()));
    }
  }

  /**
   * The scheduler cannot see that a calendar's file is missing, that an id is used twice, or on
   * which line of its file a document starts.
   */
  private static Rejection rejectionOf(DagDocument document) {
    String text =
        document.text().getBytes(UTF_8).length <= Limits.DOCUMENT_BYTES ? document.text() : "";
    List<Problem> seen =
        DagReader.readOne(text, new DagReader.Surroundings(null, null, Instant.now())).errors();
    String errors = inOneLine(document.errors());
    return new Rejection(text, inOneLine(seen).equals(errors) ? null : errors);
  }

  private static String inOneLine(List<Problem> errors) {
    return errors.stream().map(Problem::inOneLine).collect(joining("; "));
  }

  private static Set<String> idsIn(List<DagFiles.Entry> entries) {
    return entries.stream()
        .map(entry -> entry.document().dagId())
        .filter(Objects::nonNull)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}

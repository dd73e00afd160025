package dev.belfry.cli.roles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.belfry.console.query.FolderReport;
import dev.belfry.model.Limits;
import dev.belfry.model.document.DagDocument;
import dev.belfry.model.document.DagFiles;
import dev.belfry.model.document.DagReader;
import dev.belfry.model.text.Problem;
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
          Set<String> vanished = dagsOf.getOrDefault(file, Set.of());
          Set<String> kept = idsIn(entries);
          for (DagFiles.Entry entry : entries) {
            String id = entry.document().dagId();
            if (entry.document().dag() == null) {
              Set<String> ids = id == null ? vanished : Set.of(id);
              kept.addAll(ids);
              note(entry, ids, findings);
            }
          }
          dagsOf.put(file, kept);
        });
    return findings;
  }

  private static void note(DagFiles.Entry entry, Set<String> ids, Findings findings) {
    String error = entry.document().errors().get(0).describe(entry.file().toString());
    if (ids.isEmpty()) {
      findings.files().add(new FolderReport.BrokenFile(null, error));
    }
    for (String id : ids) {
      findings.files().add(new FolderReport.BrokenFile(id, error));
      findings.rejections().putIfAbsent(id, rejectionOf(entry.document()));
    }
  }

  /** The scheduler cannot see that a calendar's file is missing, or that an id is used twice. */
  private static Rejection rejectionOf(DagDocument document) {
    String text =
        document.text().getBytes(UTF_8).length <= Limits.DOCUMENT_BYTES ? document.text() : "";
    List<Problem> seen =
        DagReader.readOne(text, new DagReader.Surroundings(null, null, Instant.now())).errors();
    boolean seesTheSame =
        seen.stream()
            .map(Problem::message)
            .toList()
            .equals(document.errors().stream().map(Problem::message).toList());
    return new Rejection(
        text,
        seesTheSame
            ? null
            : document.errors().stream().map(Problem::inOneLine).collect(joining("; ")));
  }

  private static Set<String> idsIn(List<DagFiles.Entry> entries) {
    return entries.stream()
        .map(entry -> entry.document().dagId())
        .filter(Objects::nonNull)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}

package dev.belfry.model.document;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.text.InvalidValue;
import dev.belfry.model.text.YamlText;
import dev.belfry.schemas.BelfryException;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The DAG documents in files and folders. */
public final class DagFiles {
  public record Entry(Path file, DagDocument document) {}

  /** Scenarios may sit beside the DAGs that they test. */
  private static final Pattern DOCUMENT_NAME =
      Pattern.compile("(?i)(?![.~#])(?!.*\\.scenario\\.).*\\.(ya?ml|json)");

  private DagFiles() {}

  /**
   * A DAG that is defined twice is rejected in both places, since neither is clearly the one that
   * is meant.
   */
  public static List<Entry> read(List<Path> paths, DagReader.Surroundings surroundings) {
    Map<Path, Path> files = new LinkedHashMap<>();
    paths.stream()
        .flatMap(path -> filesIn(path, DOCUMENT_NAME).stream())
        .forEach(file -> files.putIfAbsent(file.toAbsolutePath().normalize(), file));
    List<Entry> entries =
        files.values().stream()
            .flatMap(
                file ->
                    documentsIn(file, paths.contains(file), surroundings).stream()
                        .map(document -> new Entry(file, document)))
            .toList();
    Map<String, List<Entry>> byId =
        entries.stream()
            .filter(entry -> entry.document().dagId() != null)
            .collect(Collectors.groupingBy(entry -> requireNonNull(entry.document().dagId())));
    return entries.stream()
        .map(
            entry -> {
              List<Entry> same = byId.getOrDefault(entry.document().dagId(), List.of());
              if (same.size() < 2) {
                return entry;
              }
              Entry other = same.get(same.get(0).equals(entry) ? 1 : 0);
              return new Entry(
                  entry.file(),
                  entry
                      .document()
                      .rejected(
                          "the DAG '"
                              + entry.document().dagId()
                              + "' is also defined at "
                              + other.file()
                              + ":"
                              + other.document().line(),
                          null));
            })
        .toList();
  }

  /**
   * The path itself, or the files of such a name in and below that folder. Hidden folders are left
   * out.
   */
  public static List<Path> filesIn(Path path, Pattern name) {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    List<Path> files = new ArrayList<>();
    try {
      Files.walkFileTree(
          path,
          Set.of(FileVisitOption.FOLLOW_LINKS),
          Integer.MAX_VALUE,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
              return !folder.equals(path) && folder.getFileName().toString().startsWith(".")
                  ? FileVisitResult.SKIP_SUBTREE
                  : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              if (name.matcher(file.getFileName().toString()).matches()) {
                files.add(file);
              }
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException e) {
      throw new BelfryException(
          "cannot read the folder " + path + ": " + BelfryException.describe(e), e);
    }
    Collections.sort(files);
    return files;
  }

  private static List<DagDocument> documentsIn(
      Path file, boolean named, DagReader.Surroundings surroundings) {
    try {
      String text = YamlText.read(file);
      // Tasks keep their data and settings in the same folder.
      boolean isJson = file.toString().toLowerCase(Locale.ROOT).endsWith(".json");
      if (!named
          && !Pattern.compile(isJson ? "\"tasks\"\\s*:" : "(?i)\\b(tasks|dag[-_]?id)\\W?\\s*:")
              .matcher(text)
              .find()) {
        return List.of();
      }
      List<DagDocument> documents = DagReader.readAll(text, surroundings.beside(file));
      if (documents.isEmpty() && named) {
        throw new InvalidValue("the file holds no document");
      }
      return documents;
    } catch (InvalidValue e) {
      return List.of(DagDocument.unreadable("", e));
    }
  }
}

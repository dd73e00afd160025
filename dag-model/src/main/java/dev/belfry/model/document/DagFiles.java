package dev.belfry.model.document;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.text.YamlText;
import dev.belfry.text.InvalidValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The DAG documents in files and folders. */
public final class DagFiles {
  public record Entry(Path file, DagDocument document) {}

  /**
   * What some paths hold.
   *
   * @param blankFiles the YAML files with nothing in them, which may have lost a DAG
   * @param deadLinks each may have led to a folder of DAGs, such as one that is not mounted now
   */
  public record Scan(List<Entry> entries, List<Path> blankFiles, List<Path> deadLinks) {
    public List<String> warnings() {
      return deadLinks.stream()
          .map(link -> link + ": warning: this link leads nowhere, so no DAG is read through it")
          .toList();
    }
  }

  /** Scenarios may sit beside the DAGs that they test. */
  private static final Pattern DOCUMENT_NAME =
      Pattern.compile("(?i)(?![.~#])(?!.*\\.scenario\\.).*\\.(ya?ml|json)");

  private DagFiles() {}

  /** The folder itself, or the one that holds the file. */
  public static Path folderOf(Path path) {
    return Files.isDirectory(path) ? path : requireNonNull(path.toAbsolutePath().getParent());
  }

  /** A file or folder that cannot be read is an invalid entry, and holds up no other. */
  public static Scan scan(List<Path> paths, DagReader.Surroundings surroundings) {
    List<Listing> listings = paths.stream().map(path -> Listing.of(path, DOCUMENT_NAME)).toList();
    Map<Path, Path> files = new LinkedHashMap<>();
    listings.stream()
        .flatMap(listing -> listing.files().stream())
        .forEach(file -> files.putIfAbsent(file.toAbsolutePath().normalize(), file));
    List<Entry> entries = new ArrayList<>();
    List<Path> blank = new ArrayList<>();
    for (Path file : files.values()) {
      documentsIn(file, paths.contains(file), surroundings, blank::add)
          .forEach(document -> entries.add(new Entry(file, document)));
    }
    for (Listing listing : listings) {
      listing
          .unreadable()
          .forEach((path, reason) -> entries.add(unusable(path, "cannot read it: " + reason)));
    }
    return new Scan(
        withRepeatsRejected(entries),
        blank,
        listings.stream().flatMap(listing -> listing.deadLinks().stream()).toList());
  }

  /** An invalid entry that states no id. */
  public static Entry unusable(Path path, String reason) {
    return new Entry(path, DagDocument.unreadable("", new InvalidValue(reason)));
  }

  /**
   * A DAG that is defined twice is rejected in both places, since neither is clearly the one that
   * is meant.
   */
  private static List<Entry> withRepeatsRejected(List<Entry> entries) {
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

  private static List<DagDocument> documentsIn(
      Path file, boolean named, DagReader.Surroundings surroundings, Consumer<Path> ifBlank) {
    try {
      String text = YamlText.read(file);
      // Tasks keep their data and settings in the same folder.
      boolean isJson = file.toString().toLowerCase(Locale.ROOT).endsWith(".json");
      if (text.isBlank() && !isJson) {
        ifBlank.accept(file);
      }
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

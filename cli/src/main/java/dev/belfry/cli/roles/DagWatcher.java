package dev.belfry.cli.roles;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.cli.Documents;
import dev.belfry.cli.Settings;
import dev.belfry.cli.Terminal;
import dev.belfry.commands.Verdict;
import dev.belfry.model.Limits;
import dev.belfry.model.document.DagDocument;
import dev.belfry.model.document.DagFiles;
import dev.belfry.model.document.DagReader;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.CommandClient;
import dev.belfry.schemas.Ownership;
import dev.belfry.schemas.Role;
import dev.belfry.schemas.Threads;
import dev.belfry.schemas.history.PublishedDag;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Publishes a folder's DAGs at the start, and again when a file changes. */
final class DagWatcher implements Role {
  private static final Duration EVERY = Duration.ofSeconds(1);

  private final Path folder;
  private final Terminal terminal;
  private final Settings settings;
  private final Map<String, String> published = new LinkedHashMap<>();
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> closing = new CompletableFuture<>();
  private final CompletableFuture<Void> ended;
  private final Map<Path, String> onlyDagOf = new HashMap<>();
  private Set<String> reported = Set.of();
  private Set<String> broken = Set.of();
  private volatile @Nullable String firstDag;

  DagWatcher(Path folder, Terminal terminal, Settings settings) {
    this.folder = folder;
    this.terminal = terminal;
    this.settings = settings;
    this.ended = Threads.start("dags", this::run);
  }

  Optional<String> firstDag() {
    return Optional.ofNullable(firstDag);
  }

  private void run() {
    DagReader.Surroundings surroundings = settings.surroundings();
    FolderState seen = null;
    do {
      try {
        FolderState present = FolderState.of(folder, Instant.now());
        if (!present.equals(seen)) {
          publish(
              DagFiles.scan(
                  List.of(folder),
                  new DagReader.Surroundings(null, surroundings.plugins(), Instant.now())));
        }
        seen = present;
      } catch (BelfryException | KafkaException e) {
        tellOnce(List.of("cannot publish " + folder + " just now: " + BelfryException.describe(e)));
      }
      ready.complete(null);
    } while (!Threads.awaitEnd(closing, EVERY));
  }

  private void publish(DagFiles.Scan scan) {
    List<DagFiles.Entry> entries = scan.entries();
    List<String> messages = new ArrayList<>(scan.warnings());
    entries.forEach(
        entry ->
            entry
                .document()
                .problems()
                .forEach(problem -> messages.add(problem.describe(entry.file().toString()))));
    Map<String, String> texts = Documents.textsOf(entries);
    if (entries.isEmpty()) {
      messages.add("There is no DAG in " + folder + " yet.");
    }
    if (texts.size() == entries.size()) {
      // Deleting would cancel runs, which is too much to read into a file that was moved.
      published.keySet().stream()
          .filter(dag -> !texts.containsKey(dag))
          .forEach(
              dag ->
                  messages.add(
                      dag
                          + " has no file any more, and stays published; `belfry delete "
                          + dag
                          + "` removes it"));
    }
    messages.addAll(
        Documents.missingDags(entries, () -> PublishedDag.read(settings.cluster(), null).keySet()));
    tellOnce(messages);
    firstDag = texts.keySet().stream().findFirst().orElse(null);
    Map<String, String> rejected = brokenTexts(entries);
    Map<String, String> changed = new LinkedHashMap<>(rejected);
    changed.putAll(texts);
    changed.entrySet().removeAll(published.entrySet());
    if (!changed.isEmpty()) {
      try (CommandClient client = settings.commandClient()) {
        client.publish(changed, Ownership.FOLDER, false).stream()
            .filter(
                result ->
                    result.getVerdict() == Verdict.REFUSED
                        || rejected.containsKey(result.getDagId())
                        || broken.contains(result.getDagId()))
            .forEach(result -> terminal.note(result.getMessage()));
      }
      published.putAll(changed);
    }
    broken = rejected.keySet();
  }

  /**
   * They are published too, so that the console and listeners learn of a rejection. One whose fault
   * the scheduler could not see, such as being defined twice, is not.
   */
  private Map<String, String> brokenTexts(List<DagFiles.Entry> entries) {
    Map<String, String> texts = new LinkedHashMap<>();
    Map<Path, Long> perFile =
        entries.stream()
            .collect(Collectors.groupingBy(DagFiles.Entry::file, Collectors.counting()));
    for (DagFiles.Entry entry : entries) {
      String id =
          perFile.getOrDefault(entry.file(), 0L) > 1 ? entry.document().dagId() : onlyDagOf(entry);
      if (id != null && schedulerWouldReject(entry.document())) {
        texts.put(id, entry.document().text());
      }
    }
    return texts;
  }

  /** A file that is no longer YAML states no id, and keeps its last. */
  private @Nullable String onlyDagOf(DagFiles.Entry entry) {
    String stated = entry.document().dagId();
    return onlyDagOf.compute(entry.file(), (same, last) -> stated == null ? last : stated);
  }

  private static boolean schedulerWouldReject(DagDocument document) {
    String text = document.text();
    return document.dag() == null
        && !text.isEmpty()
        && text.getBytes(UTF_8).length <= Limits.DOCUMENT_BYTES
        && DagReader.readOne(text, new DagReader.Surroundings(null, null, Instant.now())).dag()
            == null;
  }

  private void tellOnce(List<String> messages) {
    messages.stream().filter(message -> !reported.contains(message)).forEach(terminal::note);
    reported = Set.copyOf(messages);
  }

  @Override
  public CompletableFuture<Void> ready() {
    return ready;
  }

  @Override
  public CompletableFuture<Void> ended() {
    return ended;
  }

  @Override
  public void close() {
    closing.complete(null);
  }
}

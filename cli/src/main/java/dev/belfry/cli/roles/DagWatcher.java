package dev.belfry.cli.roles;

import dev.belfry.cli.common.Documents;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.CommandClient;
import dev.belfry.client.Ownership;
import dev.belfry.client.Role;
import dev.belfry.client.Threads;
import dev.belfry.client.history.PublishedDag;
import dev.belfry.commands.Verdict;
import dev.belfry.console.query.FolderReport;
import dev.belfry.model.document.DagFiles;
import dev.belfry.model.document.DagReader;
import dev.belfry.schemas.BelfryException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Publishes a folder's DAGs at the start, and again when a file changes. */
final class DagWatcher implements Role {
  private static final Duration EVERY = Duration.ofSeconds(1);

  /** The same text is sent again if it turns from broken to sound, or back. */
  private record Submission(String text, boolean isBroken, @Nullable String fault) {}

  private final Path folder;
  private final Terminal terminal;
  private final Settings settings;
  private final Consumer<FolderReport> reports;

  /** By DAG, what was last sent. */
  private final Map<String, Submission> published = new LinkedHashMap<>();

  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final BrokenFiles brokenFiles = new BrokenFiles();
  private final Set<String> everRejected = new HashSet<>();
  private final Instant startedAt = Instant.now();
  private Set<String> reported = Set.of();
  private Set<String> broken = Set.of();
  private volatile @Nullable String firstDag;

  DagWatcher(Path folder, Terminal terminal, Settings settings, Consumer<FolderReport> reports) {
    this.reports = reports;
    this.folder = folder;
    this.terminal = terminal;
    this.settings = settings;
  }

  @Override
  public void start() {
    Threads.failWithAny(ended, List.of(Threads.start("dags", this::run)));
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
    } while (!Threads.awaitEnd(ended, EVERY));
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
    BrokenFiles.Findings findings = brokenFiles.in(scan);
    everRejected.addAll(findings.rejections().keySet());
    Set<String> stated =
        Stream.concat(texts.keySet().stream(), findings.rejections().keySet().stream())
            .collect(Collectors.toSet());
    reports.accept(new FolderReport(findings.files(), stated, Set.copyOf(everRejected), startedAt));
    findings.files().stream()
        .map(FolderReport.BrokenFile::error)
        .filter(error -> messages.stream().noneMatch(error::startsWith))
        .forEach(messages::add);
    if (entries.isEmpty()) {
      messages.add("There is no DAG in " + folder + " yet.");
    }
    if (texts.size() == entries.size()) {
      // Deleting would cancel runs, which is too much to read into a file that was moved.
      published.keySet().stream()
          .filter(dag -> !stated.contains(dag))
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
    send(texts, findings.rejections());
  }

  private void send(Map<String, String> texts, Map<String, BrokenFiles.Rejection> rejected) {
    Map<String, Submission> changed = new LinkedHashMap<>();
    rejected.forEach(
        (id, rejection) ->
            changed.put(id, new Submission(rejection.text(), true, rejection.fault())));
    texts.forEach((id, text) -> changed.put(id, new Submission(text, false, null)));
    changed.entrySet().removeAll(published.entrySet());
    Map<String, String> documents = new LinkedHashMap<>();
    Map<String, String> faults = new HashMap<>();
    changed.forEach(
        (id, submission) -> {
          documents.put(id, submission.text());
          if (submission.fault() != null) {
            faults.put(id, submission.fault());
          }
        });
    if (!changed.isEmpty()) {
      try (CommandClient client = settings.commandClient()) {
        client.publish(documents, faults, Ownership.FOLDER, false).stream()
            .filter(
                result ->
                    result.getVerdict() == Verdict.REFUSED || broken.contains(result.getDagId()))
            .forEach(result -> terminal.note(result.getMessage()));
      }
      published.putAll(changed);
    }
    broken = rejected.keySet();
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
    ended.complete(null);
  }
}

package dev.belfry.cli.control;

import dev.belfry.cli.common.Documents;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.Cluster;
import dev.belfry.client.CommandClient;
import dev.belfry.client.history.PublishedDag;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.model.Dag;
import dev.belfry.model.document.DagFiles;
import dev.belfry.model.text.Scalars;
import dev.belfry.schemas.BelfryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "publish",
    description = "Send DAG documents to the scheduler, and wait for its verdict.")
public final class PublishCommand implements Subcommand {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = "Files or folders.")
  List<Path> paths = List.of();

  @Option(
      names = "--source",
      paramLabel = "NAME",
      description =
          "Who owns these DAGs, such as a team or a repository. Other sources cannot change them.")
  @Nullable String source;

  @Option(names = "--take-over", description = "Take these DAGs from whichever source has them.")
  boolean takeOver;

  @Option(
      names = "--prune",
      description =
          "Delete the source's DAGs that are not among them. Refused if any is invalid or unreadable.")
  boolean prune;

  @Mixin Sending sending = new Sending();

  private @Nullable Map<String, PublishedDag> published;

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    if (source == null && (prune || takeOver)) {
      throw new WrongUsage(
          prune
              ? "--prune needs --source NAME, and deletes only that source's DAGs"
              : "--take-over needs --source NAME");
    }
    Optional.ofNullable(source).ifPresent(Scalars::source);
    DagFiles.Scan scan = Documents.scan(paths, terminal, settings);
    Map<String, String> texts = Documents.textsOf(scan.entries());
    boolean allValid = texts.size() == scan.entries().size();
    if (prune && !allValid) {
      throw new BelfryException(
          "nothing is published or deleted, because --prune needs every document to be readable and valid");
    }
    if (prune && !scan.deadLinks().isEmpty()) {
      throw new BelfryException(
          "nothing is published or deleted, because --prune would delete any DAG that was behind "
              + scan.deadLinks().get(0)
              + "; mend or remove that link");
    }
    if (texts.isEmpty()) {
      return false;
    }
    Cluster cluster = settings.runningCluster();
    Documents.missingDags(scan.entries(), () -> published(cluster).keySet())
        .forEach(terminal::note);
    List<CommandResult> results =
        sending.dryRun ? preview(scan.entries(), cluster) : publish(texts, settings);
    results.forEach(result -> sending.show(result, terminal));
    boolean allAccepted = results.stream().allMatch(Sending::accepted);
    if (prune && !allAccepted) {
      throw new BelfryException("nothing is deleted, because the scheduler rejected a document");
    }
    if (prune) {
      List<Command> deletions =
          published(cluster).values().stream()
              .filter(
                  dag ->
                      Objects.equals(source, dag.inForce().getSource())
                          && !texts.containsKey(dag.id()))
              .map(
                  dag ->
                      Command.newBuilder(CommandClient.command(CommandKind.DELETE, dag.id()))
                          .setSource(source)
                          .build())
              .toList();
      allAccepted =
          sending.send(deletions, terminal, settings).stream().allMatch(Sending::accepted);
    }
    return allValid && allAccepted;
  }

  /** Read once, and only if something needs it. */
  private Map<String, PublishedDag> published(Cluster cluster) {
    if (published == null) {
      published = PublishedDag.read(cluster, null);
    }
    return published;
  }

  private List<CommandResult> publish(Map<String, String> texts, Settings settings) {
    try (CommandClient client = settings.commandClient()) {
      return client.publish(texts, source, takeOver);
    }
  }

  private List<CommandResult> preview(List<DagFiles.Entry> entries, Cluster cluster) {

    var preview = new Preview(cluster, source, takeOver);
    List<CommandResult> results = new ArrayList<>();
    for (DagFiles.Entry entry : entries) {
      Dag dag = entry.document().dag();
      if (dag != null) {
        results.add(preview.of(dag, entry.document().text(), published(cluster).get(dag.id())));
      }
    }
    return results;
  }
}

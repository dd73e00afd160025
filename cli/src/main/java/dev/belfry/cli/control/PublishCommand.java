package dev.belfry.cli.control;

import dev.belfry.cli.Documents;
import dev.belfry.cli.Settings;
import dev.belfry.cli.Subcommand;
import dev.belfry.cli.Terminal;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Verdict;
import dev.belfry.model.document.DagFiles;
import dev.belfry.model.document.DagReader;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.CommandClient;
import dev.belfry.schemas.TopicReader;
import dev.belfry.schemas.history.Latest;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
      names = "--prune",
      description =
          "Delete the DAGs that are not among them. Refused if any is invalid or unreadable.")
  boolean prune;

  @Mixin Sending sending = new Sending();

  @Override
  public boolean run(Terminal terminal, Settings settings) {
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
    List<CommandResult> results =
        sending.dryRun ? preview(texts, settings) : publish(texts, settings);
    results.forEach(result -> sending.show(result, terminal));
    boolean allAccepted = results.stream().allMatch(Sending::accepted);
    if (prune && !allAccepted) {
      throw new BelfryException("nothing is deleted, because the scheduler rejected a document");
    }
    if (prune) {
      List<Command> deletions =
          TopicReader.statuses(settings.runningCluster(), null).stream()
              .filter(status -> status.getDag() != null && !texts.containsKey(status.getOwner()))
              .map(status -> CommandClient.command(CommandKind.DELETE, status.getOwner()))
              .toList();
      allAccepted =
          sending.send(deletions, terminal, settings).stream().allMatch(Sending::accepted);
    }
    return allValid && allAccepted;
  }

  private static List<CommandResult> publish(Map<String, String> texts, Settings settings) {
    try (CommandClient client = settings.commandClient()) {
      return client.publish(texts);
    }
  }

  private static List<CommandResult> preview(Map<String, String> texts, Settings settings) {
    Map<String, Latest.PublishedDag> published = Latest.dags(settings.runningCluster(), null);
    DagReader.Surroundings surroundings = settings.surroundings();
    List<CommandResult> results = new ArrayList<>();
    texts.forEach(
        (dagId, text) -> {
          Latest.PublishedDag present = published.get(dagId);
          boolean same =
              present != null
                  && Objects.equals(
                      DagReader.readOne(present.document(), surroundings).dag(),
                      DagReader.readOne(text, surroundings).dag());
          String message =
              dagId
                  + (same
                      ? " is unchanged"
                      : present == null
                          ? " would be new"
                          : " would change from version " + present.publication().getDagVersion());
          results.add(
              new CommandResult(
                  "",
                  dagId,
                  Instant.now(),
                  same ? Verdict.UNCHANGED : Verdict.APPLIED,
                  message,
                  List.of(),
                  null));
        });
    return results;
  }
}

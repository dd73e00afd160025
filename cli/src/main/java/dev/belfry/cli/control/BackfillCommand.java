package dev.belfry.cli.control;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.Cluster;
import dev.belfry.client.CommandClient;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Reprocess;
import dev.belfry.commands.Verdict;
import dev.belfry.protocol.BackfillStatus;
import dev.belfry.protocol.DagStatus;
import dev.belfry.protocol.Status;
import dev.belfry.text.Spelling;
import java.time.Duration;
import java.util.stream.Stream;
import me.tongfei.progressbar.ProgressBar;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "backfill",
    description = "Give a run to each due slot in a range that has none, oldest first.")
public final class BackfillCommand implements Subcommand {
  enum Existing {
    NONE,
    FAILED,
    ALL
  }

  @Parameters(paramLabel = "DAG")
  String dag = "";

  @Option(names = "--from", paramLabel = "T", description = "The first logical date.")
  @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "T",
      description = "The last; a bare date is the whole of that day.")
  @Nullable String to;

  @Option(
      names = "--reprocess",
      paramLabel = "failed|all",
      description = "Also clear such runs as exist.")
  Existing reprocess = Existing.NONE;

  @Option(
      names = "--max-active-runs",
      paramLabel = "N",
      description = "How many of the DAG's places it may hold. Default: half.")
  @Nullable Integer places;

  @Option(names = "--cancel", description = "Stop the DAG's backfills, and cancel their runs.")
  boolean cancel;

  @Option(
      names = "--wait",
      negatable = true,
      description = "Follow it, and exit 0 only if all its runs succeed. Default: on a terminal.")
  @Nullable Boolean wait;

  @Mixin Sending sending = new Sending();

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    if (cancel ? from != null || to != null : from == null || to == null) {
      throw new WrongUsage("give either --from and --to, or --cancel");
    }
    Command command =
        CommandClient.command(cancel ? CommandKind.CANCEL_BACKFILL : CommandKind.BACKFILL, dag);
    command.setFrom(from);
    command.setTo(to);
    command.setReprocess(Reprocess.valueOf(reprocess.name()));
    command.setMaxActiveRuns(places);
    Cluster cluster = settings.runningCluster();
    try (KafkaConsumer<String, byte[]> statuses = cluster.reader()) {
      TopicReader.startAtEnd(statuses, cluster.partitions(statuses, Topic.STATUS, dag));
      CommandResult result = sending.send(command, terminal, settings);
      if (cancel
          || sending.dryRun
          || result.getVerdict() != Verdict.APPLIED
          || !requireNonNullElse(wait, terminal.isInteractive())) {
        return Sending.accepted(result);
      }
      terminal.note("Ctrl-C leaves it running.");
      BackfillStatus end;
      try (ProgressBar bar = terminal.isInteractive() ? terminal.progress(dag, 0) : null) {
        end = follow(cluster, statuses, command.getCommandId(), bar);
      }
      terminal.note(
          end.getFinished()
              + " of "
              + Spelling.count(end.getTotal(), "slot")
              + " done, "
              + end.getFailed()
              + " failed");
      return end.getFailed() == 0 && end.getFinished() >= end.getTotal();
    }
  }

  /** Returns its last figures, once the DAG's status no longer lists it. */
  private BackfillStatus follow(
      Cluster cluster,
      KafkaConsumer<String, byte[]> statuses,
      String commandId,
      @Nullable ProgressBar bar) {
    BackfillStatus last = null;
    while (true) {
      for (ConsumerRecord<String, byte[]> record : statuses.poll(Duration.ofSeconds(1))) {
        if (!record.key().equals(dag + "/")) {
          continue;
        }
        DagStatus status =
            record.value() == null ? null : cluster.decode(record, Status.class).getDag();
        BackfillStatus own =
            Stream.ofNullable(status)
                .flatMap(found -> found.getBackfills().stream())
                .filter(backfill -> backfill.getBackfillId().startsWith(commandId))
                .findFirst()
                .orElse(null);
        if (own == null && last != null) {
          return last;
        }
        last = own;
        if (own != null && bar != null) {
          bar.maxHint(own.getTotal()).stepTo(own.getFinished());
        }
      }
    }
  }
}

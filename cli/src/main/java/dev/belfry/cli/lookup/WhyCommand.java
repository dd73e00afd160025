package dev.belfry.cli.lookup;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.Cluster;
import dev.belfry.client.TopicReader;
import dev.belfry.client.history.Latest;
import dev.belfry.client.history.Lines;
import dev.belfry.client.history.PublishedDag;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.model.document.DagReader;
import dev.belfry.model.text.Problem;
import dev.belfry.protocol.Awaited;
import dev.belfry.protocol.RunStatus;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.BelfryException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "why",
    description = "Say what a DAG's runs and tasks are waiting for, and what would release them.")
public final class WhyCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "DAG")
  String dag = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "RUN",
      description = "Default: its unfinished runs.")
  @Nullable String run;

  @Mixin Format format = new Format();

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    Cluster cluster = settings.runningCluster();
    List<Status> statuses = TopicReader.statuses(cluster, dag);
    PublishedDag published = PublishedDag.find(cluster, dag).orElse(null);
    if (statuses.isEmpty() && published == null) {
      throw new BelfryException("there is no DAG " + dag);
    }
    List<Wait> ofDag =
        run != null
            ? List.of()
            : statuses.stream()
                .map(Status::getDag)
                .filter(Objects::nonNull)
                .flatMap(status -> status.getWaits().stream())
                .toList();
    List<RunStatus> runs =
        statuses.stream()
            .map(Status::getRun)
            .filter(status -> status != null && (run == null || run.equals(status.getRunId())))
            .sorted(comparing(RunStatus::getLogicalDate))
            .toList();
    if (published != null) {
      published.document(cluster).ifPresent(document -> warnIfOutdated(document, terminal));
    }
    describeLines(cluster, runs);
    show(null, ofDag, 0, terminal);
    WaitDigest digest = format.json ? WaitDigest.whole(runs) : WaitDigest.of(runs);
    for (RunStatus status : digest.shown()) {
      show(status.getRunId(), status.getWaits(), status.getUnlisted(), terminal);
    }
    if (digest.leftOut() > 0) {
      showLeftOut(digest, terminal);
    }
    if (runs.isEmpty()) {
      terminal.note(run == null ? dag + " has no run that is waiting." : describeUnlisted(cluster));
    }
    return true;
  }

  /**
   * The statuses of pools and queues, and not a run's, say who is ahead and who holds the permits.
   */
  private static void describeLines(Cluster cluster, List<RunStatus> runs) {
    Map<String, List<Status>> byOwner = new HashMap<>();
    for (RunStatus run : runs) {
      for (Wait wait : run.getWaits()) {
        Awaited awaited = wait.getAwaited();
        if (awaited != null && (awaited.getPool() != null || awaited.getQueue() != null)) {
          String owner =
              awaited.getPool() == null ? Lines.QUEUES : new Owner.OfPool(awaited.getPool()).key();
          List<Status> statuses =
              byOwner.computeIfAbsent(owner, any -> TopicReader.statuses(cluster, owner));
          wait.setReason(Lines.reasonOf(wait, statuses) + holdersIn(statuses));
        }
      }
    }
  }

  private static String holdersIn(List<Status> statuses) {
    String holders =
        statuses.stream()
            .flatMap(status -> Stream.ofNullable(status.getPool()))
            .flatMap(status -> status.getHolders().stream())
            .map(holder -> holder.getDagId() + " " + holder.getRunId() + " " + holder.getTaskId())
            .collect(joining(", "));
    return holders.isEmpty() ? "" : "; it is held by " + holders;
  }

  private void warnIfOutdated(String document, Terminal terminal) {
    List<Problem> errors = DagReader.readPublished(document).errors();
    if (!errors.isEmpty()) {
      Consumer<String> say = format.json ? terminal::note : terminal::line;
      say.accept(dag + " would no longer be accepted. Change this, and publish it again:");
      errors.forEach(error -> say.accept("  " + error.inOneLine()));
    }
  }

  private String describeUnlisted(Cluster cluster) {
    DagRunStateChanged last =
        Latest.runs(cluster, dag, found -> found.getRunId().equals(run), 1).stream()
            .findFirst()
            .orElseThrow(() -> new BelfryException(dag + " has no run " + run));
    return run
        + (Latest.hasEnded(last.getState()) ? " has ended as " : " has only just become ")
        + AvroJson.word(last.getState())
        + ".";
  }

  private void show(@Nullable String runId, List<Wait> waits, int unlisted, Terminal terminal) {
    if (!format.json && !waits.isEmpty()) {
      terminal.line(dag + (runId == null ? "" : " " + runId));
    }
    for (Wait wait : waits) {
      if (format.json) {
        Map<String, @Nullable Object> json = AvroJson.fields("dag_id", dag, wait);
        json.put("run_id", runId);
        terminal.json(json);
      } else {
        terminal.line(
            "  "
                + inWords(wait)
                + (wait.getRemedy() == null ? "" : "\n    to release it: " + wait.getRemedy()));
      }
    }
    if (!format.json && unlisted > 0) {
      terminal.line("  and " + unlisted + " more");
    }
  }

  private void showLeftOut(WaitDigest digest, Terminal terminal) {
    terminal.line("and " + digest.leftOut() + (digest.leftOut() == 1 ? " more run" : " more runs"));
    for (WaitDigest.Others others : digest.others()) {
      terminal.line(
          "  " + others.count() + " like " + others.runId() + ": " + inWords(others.example()));
    }
    terminal.line("`belfry why " + dag + " RUN` shows one run, and --json shows them all.");
  }

  private static String inWords(Wait wait) {
    return (wait.getTaskId() == null ? "" : wait.getTaskId() + ": ") + wait.getReason();
  }
}

package dev.belfry.scheduler.engine.operator;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.Reprocess;
import dev.belfry.events.TimeRange;
import dev.belfry.model.text.Times;
import dev.belfry.scheduler.engine.schedule.Backfills;
import dev.belfry.scheduler.engine.state.Archive;
import dev.belfry.scheduler.engine.state.BackfillCursor;
import dev.belfry.scheduler.engine.state.BackfillList;
import dev.belfry.scheduler.engine.state.Chain;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.SlotPosition;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.text.Spelling;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The commands that start and cancel backfills. */
public final class BackfillCommands {
  private static final int MAX_AT_ONCE = 16;

  /**
   * Counting its slots is the costly part of the command, so they are limited to so many steps'
   * worth.
   */
  private static final int MAX_STEPS_OF_SLOTS = 50;

  private static final int PREVIEWED_SLOTS = 5000;

  /** A cancel lists the runs among so many, and takes the rest from the backfills' own counts. */
  private static final int PREVIEWED_RUNS = 500;

  private final Instant now;
  private final DagState dag;
  private final Versions versions;
  private final Runs runs;
  private final SlotPosition position;
  private final Archive archive;
  private final BackfillList list;
  private final Backfills backfills;

  public BackfillCommands(
      Instant now,
      DagState dag,
      Versions versions,
      Runs runs,
      SlotPosition position,
      Archive archive,
      BackfillList list,
      Backfills backfills) {
    this.now = now;
    this.dag = dag;
    this.versions = versions;
    this.runs = runs;
    this.position = position;
    this.archive = archive;
    this.list = list;
    this.backfills = backfills;
  }

  Answer start(Command command, TimeRange range) {
    Version version = versions.current();
    if (!version.hasTimetable()) {
      return Answer.refused(
          dag.id() + " has no timetable, so it has no slots to fill", "use trigger --logical-date");
    }
    String fault = dag.fault();
    if (fault != null) {
      return Answer.refused(fault, "resume the DAG first");
    }
    int maxRuns =
        requireNonNullElse(
            command.getMaxActiveRuns(), Math.max(1, version.dag.concurrency().maxActiveRuns() / 2));
    if (maxRuns < 1) {
      return Answer.refused("max_active_runs must be at least 1");
    }
    var backfill =
        new BackfillCursor(
            command.getCommandId() + "/" + dag.nextNumber(),
            range.getStart(),
            Times.earlier(
                range.getEnd(), newestOpenSlot(version).orElse(range.getStart().minusMillis(1))),
            requireNonNullElse(command.getReprocess(), Reprocess.NONE),
            maxRuns);
    if (list.all().stream().anyMatch(other -> isSame(other, backfill))) {
      return Answer.unchanged("that backfill is already under way");
    }
    if (list.all().size() == MAX_AT_ONCE) {
      return Answer.refused(dag.id() + " has its limit of " + MAX_AT_ONCE + " backfills under way");
    }
    return refusalIfForgotten(backfill).orElseGet(() -> begin(backfill, version));
  }

  private static boolean isSame(BackfillCursor one, BackfillCursor other) {
    return one.from().equals(other.from())
        && one.to().equals(other.to())
        && one.reprocess() == other.reprocess();
  }

  /** A clock that was ahead may have used up slots. Those can be filled before they are due. */
  private Optional<Instant> newestOpenSlot(Version version) {
    return Stream.concat(
            version.newestSlotDueBy(now).stream(),
            position.usedUp().map(TimeRange::getEnd).stream())
        .max(Comparator.naturalOrder());
  }

  private Optional<Answer> refusalIfForgotten(BackfillCursor backfill) {
    return archive
        .forgotten()
        .filter(
            forgotten ->
                backfill.reprocess() != Reprocess.ALL
                    && !backfill.from().isAfter(forgotten.getEnd())
                    && !backfill.to().isBefore(forgotten.getStart()))
        .map(
            forgotten ->
                Answer.refused(
                    "it is no longer known which slots from "
                        + forgotten.getStart()
                        + " to "
                        + forgotten.getEnd()
                        + " have run",
                    "leave them out, or run them all with --reprocess all"));
  }

  private Answer begin(BackfillCursor backfill, Version version) {
    int limit = MAX_STEPS_OF_SLOTS * version.slotsPerStep();
    long total = backfills.slotsLeft(backfill).limit(limit + 1L).count();
    if (total > limit) {
      return Answer.refused("the range is over the limit of " + limit + " slots", "split it");
    }
    List<Instant> listed =
        backfills
            .slotsLeft(backfill)
            .limit(PREVIEWED_SLOTS)
            .filter(slot -> mayNeedRun(backfill, slot))
            .toList();
    long work = listed.stream().filter(slot -> backfills.needsRun(backfill, slot)).count();
    if (work == 0 && total <= PREVIEWED_SLOTS) {
      return Answer.unchanged(
          total == 0
              ? "no slot in that range is due"
              : "none of the " + Spelling.count(total, "slot") + " needs a run");
    }
    backfills.add(backfill, total);
    List<Optional<String>> reruns =
        listed.stream().map(slot -> runs.ofSlot(slot).map(Targets::standingOf)).toList();
    return Answer.applied(
            "backfilling",
            "backfill",
            dag.id()
                + " over "
                + Spelling.count(total, "slot")
                + (total <= PREVIEWED_SLOTS ? ", with " + work + " to run" : ""))
        .with(
            listed.stream()
                .limit(CommandClient.MAX_DETAILS)
                .map(slot -> describe(backfill, slot, version))
                .toList())
        .restingOn(version.number, Math.max(total, PREVIEWED_SLOTS), listed, reruns);
  }

  /** A run that is under way is judged when the backfill reaches it, and may have ended by then. */
  private boolean mayNeedRun(BackfillCursor backfill, Instant slot) {
    return backfills.needsRun(backfill, slot)
        || (backfill.reprocess() != Reprocess.NONE
            && runs.ofSlot(slot).filter(run -> !run.hasEnded()).isPresent());
  }

  private String describe(BackfillCursor backfill, Instant slot, Version version) {
    String time =
        DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(slot.atZone(version.scheduling().zone()));
    if (backfills.needsRun(backfill, slot)) {
      return (runs.ofSlot(slot).isPresent() ? "rerun " : "run ") + time;
    }
    return "rerun "
        + time
        + " if it has "
        + (backfill.reprocess() == Reprocess.ALL ? "ended" : "failed")
        + " by its turn";
  }

  /** Cancels one, or all for null, with their unfinished runs. */
  Answer cancel(@Nullable String only) {
    Predicate<@Nullable String> isMeant = id -> id != null && (only == null || only.equals(id));
    List<BackfillCursor> meant =
        list.all().stream().filter(backfill -> isMeant.test(backfill.id())).toList();
    List<Run> previewed = runs.unfinished(Chain.SLOTS).limit(PREVIEWED_RUNS).toList();
    List<Run> underWay =
        previewed.stream()
            .filter(run -> isMeant.test(run.backfillId()) && !run.isStopping())
            .toList();
    if (meant.isEmpty() && underWay.isEmpty()) {
      return Answer.unchanged(
          dag.id()
              + (only == null ? " has no backfill under way" : " has no such backfill under way"));
    }
    int count =
        previewed.size() < PREVIEWED_RUNS
            ? underWay.size()
            : Math.max(
                underWay.size(), meant.stream().mapToInt(BackfillCursor::runsUnderWay).sum());
    meant.forEach(backfills::drop);
    backfills.cancelRunsOf(only);
    String which = Spelling.count(meant.size(), "backfill");
    // Its runs come and go, so a preview cannot promise which they will be.
    return Answer.inSentences(
            "cancelled " + which + " and " + Spelling.count(count, "run"),
            "cancel "
                + which
                + " and whichever runs "
                + (meant.size() == 1 ? "it has" : "they have")
                + " under way, now "
                + count)
        .with(underWay.stream().map(Run::id).toList())
        .restingOn(meant.stream().map(BackfillCursor::id).toList());
  }
}

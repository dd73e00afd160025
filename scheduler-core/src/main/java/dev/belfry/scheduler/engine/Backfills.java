package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.commands.Command;
import dev.belfry.commands.Reprocess;
import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.events.TimeRange;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.schemas.CommandClient;
import dev.belfry.state.Backfill;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A backfill is a cursor over past slots, which takes one whenever there is room. */
final class Backfills {
  private static final int MAX_AT_ONCE = 16;

  /**
   * The limit on a backfill's slots, as a number of steps' worth. Counting them is the costly part
   * of the command.
   */
  private static final int MAX_STEPS_OF_SLOTS = 50;

  private static final int PREVIEWED_SLOTS = 5000;

  private final Step step;

  Backfills(Step step) {
    this.step = step;
  }

  Answer start(Command command, TimeRange range) {
    Version version = step.versions.current();
    if (!version.hasTimetable()) {
      throw new InvalidValue(
          step.dagId + " has no timetable, so it has no slots to fill",
          "use trigger --logical-date");
    }
    if (step.dag.getFault() != null) {
      throw new InvalidValue(step.dag.getFault(), "resume the DAG first");
    }
    int places =
        requireNonNullElse(
            command.getMaxActiveRuns(), Math.max(1, version.dag.concurrency().maxActiveRuns() / 2));
    if (places < 1) {
      throw new InvalidValue("max_active_runs must be at least 1");
    }
    Instant before = range.getStart().minusMillis(1);
    var backfill =
        new Backfill(
            command.getCommandId() + "/" + step.nextNumber(),
            range.getStart(),
            Times.earlier(range.getEnd(), newestOpenSlot(version).orElse(before)),
            before,
            requireNonNullElse(command.getReprocess(), Reprocess.NONE),
            places,
            0,
            0L,
            0L,
            0L);
    if (step.dag.getBackfills().stream()
        .anyMatch(
            other ->
                other.getFrom().equals(backfill.getFrom())
                    && other.getTo().equals(backfill.getTo())
                    && other.getReprocess() == backfill.getReprocess())) {
      return Answer.unchanged("that backfill is already under way");
    }
    if (step.dag.getBackfills().size() == MAX_AT_ONCE) {
      throw new InvalidValue(
          step.dagId + " has its limit of " + MAX_AT_ONCE + " backfills under way");
    }
    requireMemory(backfill);
    return begin(backfill, version);
  }

  /** The slots that a wrong clock used up can be filled before they are due. */
  private Optional<Instant> newestOpenSlot(Version version) {
    return Stream.concat(
            version.newestSlotDueBy(step.now).stream(),
            Stream.ofNullable(step.dag.getUsedUp()).map(TimeRange::getEnd))
        .max(Comparator.naturalOrder());
  }

  private void requireMemory(Backfill backfill) {
    TimeRange forgotten = step.dag.getForgotten();
    if (forgotten != null
        && backfill.getReprocess() != Reprocess.ALL
        && !backfill.getFrom().isAfter(forgotten.getEnd())
        && !backfill.getTo().isBefore(forgotten.getStart())) {
      throw new InvalidValue(
          "it is no longer known which slots from "
              + forgotten.getStart()
              + " to "
              + forgotten.getEnd()
              + " have run",
          "leave them out, or run them all with --reprocess all");
    }
  }

  private Answer begin(Backfill backfill, Version version) {
    int most = MAX_STEPS_OF_SLOTS * version.slotsPerStep();
    long total = slotsLeft(backfill).limit(most + 1L).count();
    if (total > most) {
      throw new InvalidValue("the range is over the limit of " + most + " slots", "split it");
    }
    List<Instant> listed =
        slotsLeft(backfill)
            .limit(PREVIEWED_SLOTS)
            .filter(slot -> mayNeedRun(backfill, slot))
            .toList();
    long work = listed.stream().filter(slot -> needsRun(backfill, slot)).count();
    if (work == 0 && total <= PREVIEWED_SLOTS) {
      return Answer.unchanged(
          total == 0
              ? "no slot in that range is due"
              : "none of the " + Spelling.count(total, "slot") + " needs a run");
    }
    backfill.setTotal(total);
    step.dag.getBackfills().add(backfill);
    step.slots.checkSoon();
    step.explanations.publishDag();
    List<Optional<String>> reruns =
        listed.stream().map(slot -> step.runs.ofSlot(slot).map(Run::standing)).toList();
    return Answer.applied(
            "backfilling",
            "backfill",
            step.dagId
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
  private boolean mayNeedRun(Backfill backfill, Instant slot) {
    return needsRun(backfill, slot)
        || (backfill.getReprocess() != Reprocess.NONE
            && step.runs.ofSlot(slot).filter(run -> !run.hasEnded()).isPresent());
  }

  private String describe(Backfill backfill, Instant slot, Version version) {
    String time =
        DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(slot.atZone(version.scheduling().zone()));
    if (needsRun(backfill, slot)) {
      return (step.runs.ofSlot(slot).isPresent() ? "rerun " : "run ") + time;
    }
    return "rerun "
        + time
        + " if it has "
        + (backfill.getReprocess() == Reprocess.ALL ? "ended" : "failed")
        + " by its turn";
  }

  /** Returns false if it ran out of budget. */
  boolean feed() {
    for (Backfill backfill : List.copyOf(step.dag.getBackfills())) {
      if (!feed(backfill)) {
        return false;
      }
    }
    return true;
  }

  private boolean feed(Backfill backfill) {
    Version version = step.versions.current();
    step.explanations.dagChanged();
    for (int passed = 0; passed < version.slotsPerStep() / 20 && step.hasBudget(); passed++) {
      Instant slot = slotsLeft(backfill).findFirst().orElse(null);
      if (slot == null) {
        if (backfill.getActive() == 0) {
          drop(backfill);
        }
        return true;
      }
      Instant due = version.schedule().runAfter(slot);
      if (due.isAfter(step.now)) {
        step.slots.checkBy(due);
        return true;
      }
      if (!needsRun(backfill, slot)) {
        backfill.setFinished(backfill.getFinished() + 1);
      } else if (step.runs.ofSlot(slot).filter(stopping -> !stopping.hasEnded()).isEmpty()
          && backfill.getActive() < backfill.getMaxActiveRuns()
          && step.admission.hasRoomFor(Keys.slotRun(slot), slot)) {
        run(backfill, PlannedSlot.of(version.schedule(), slot));
      } else {
        return true;
      }
      backfill.setAfter(slot);
      step.settle();
    }
    return false;
  }

  private void run(Backfill backfill, PlannedSlot slot) {
    Run run = step.runs.ofSlot(slot.logicalDate()).orElse(null);
    if (run == null || run.row.getShrunk()) {
      RunType type = run == null ? RunType.BACKFILL : run.row.getType();
      run =
          step.lifecycle.create(
              type,
              Runs.idOf(type, slot.logicalDate()),
              slot,
              step.versions.current().dag.params());
    } else {
      step.reruns.reprocess(run, backfill.getReprocess() == Reprocess.ALL);
    }
    run.row.setBackfillId(backfill.getId());
    backfill.setActive(backfill.getActive() + 1);
  }

  void runEnded(Run run) {
    step.dag.getBackfills().stream()
        .filter(backfill -> backfill.getId().equals(run.row.getBackfillId()))
        .findFirst()
        .ifPresent(
            backfill -> {
              backfill.setActive(backfill.getActive() - 1);
              backfill.setFinished(backfill.getFinished() + 1);
              backfill.setFailed(backfill.getFailed() + (run.is(RunState.SUCCESS) ? 0 : 1));
            });
    run.row.setBackfillId(null);
  }

  /** Cancels one, or all, with their unfinished runs. */
  Answer cancel(@Nullable String only) {
    Predicate<String> isMeant = id -> only == null || only.equals(id);
    List<Backfill> backfills =
        step.dag.getBackfills().stream()
            .filter(backfill -> isMeant.test(backfill.getId()))
            .toList();
    List<Run> runs =
        step.runs
            .unfinished(Keys.SLOT_CHAIN)
            .filter(
                run ->
                    run.row.getBackfillId() != null
                        && isMeant.test(run.row.getBackfillId())
                        && run.row.getVerdict() == null)
            .toList();
    if (backfills.isEmpty() && runs.isEmpty()) {
      return Answer.unchanged(
          step.dagId
              + (only == null ? " has no backfill under way" : " has no such backfill under way"));
    }
    backfills.forEach(this::drop);
    runs.forEach(run -> step.lifecycle.stop(run, RunState.CANCELLED, Cause.OPERATOR));
    String which = Spelling.count(backfills.size(), "backfill");
    // Its runs come and go, so a preview cannot promise which they will be.
    return Answer.inSentences(
            "cancelled " + which + " and " + Spelling.count(runs.size(), "run"),
            "cancel "
                + which
                + " and whichever runs "
                + (backfills.size() == 1 ? "it has" : "they have")
                + " under way, now "
                + runs.size())
        .with(runs.stream().map(Run::id).toList())
        .restingOn(backfills.stream().map(Backfill::getId).toList());
  }

  void dropAll() {
    List.copyOf(step.dag.getBackfills()).forEach(this::drop);
  }

  /** Its last figures are published first, for whoever is following it. */
  private void drop(Backfill backfill) {
    step.explanations.publishDag();
    step.dag.getBackfills().remove(backfill);
    step.explanations.publishDag();
  }

  private Stream<Instant> slotsLeft(Backfill backfill) {
    Version version = step.versions.current();
    return Stream.iterate(
            version.slotAfter(backfill.getAfter()),
            slot -> slot.isPresent() && !slot.get().isAfter(backfill.getTo()),
            slot -> slot.flatMap(version::slotAfter))
        .map(Optional::orElseThrow);
  }

  private boolean needsRun(Backfill backfill, Instant slot) {
    Run run = step.runs.ofSlot(slot).orElse(null);
    if (run == null) {
      return true;
    }
    // A run that is stopping is taken for what it will be, and is rerun once it has ended.
    RunState outcome = run.hasEnded() ? run.row.getState() : run.row.getVerdict();
    boolean wanted =
        backfill.getReprocess() == Reprocess.ALL
            || (backfill.getReprocess() == Reprocess.FAILED && outcome != RunState.SUCCESS);
    return outcome != null && wanted;
  }
}

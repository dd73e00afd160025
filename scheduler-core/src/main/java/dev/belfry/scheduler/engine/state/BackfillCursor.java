package dev.belfry.scheduler.engine.state;

import dev.belfry.commands.Reprocess;
import dev.belfry.protocol.BackfillStatus;
import dev.belfry.state.Backfill;
import java.time.Instant;

/** One backfill: a range of past slots, and how far it has come through them. */
public final class BackfillCursor {
  final Backfill row;

  BackfillCursor(Backfill row) {
    this.row = row;
  }

  /** It is not stored until it is added to the {@link BackfillList}. */
  public BackfillCursor(String id, Instant from, Instant to, Reprocess reprocess, int maxRuns) {
    this(new Backfill(id, from, to, from.minusMillis(1), reprocess, maxRuns, 0, 0L, 0L, 0L));
  }

  public String id() {
    return row.getId();
  }

  public Instant from() {
    return row.getFrom();
  }

  public Instant to() {
    return row.getTo();
  }

  public Reprocess reprocess() {
    return row.getReprocess();
  }

  /** The slots up to this time have been dealt with. */
  public Instant after() {
    return row.getAfter();
  }

  public boolean hasRunsUnderWay() {
    return row.getActive() != 0;
  }

  public int runsUnderWay() {
    return row.getActive();
  }

  public boolean hasRoom() {
    return row.getActive() < row.getMaxActiveRuns();
  }

  public BackfillStatus status() {
    return new BackfillStatus(
        id(), from(), to(), row.getTotal(), row.getFinished(), row.getFailed());
  }

  /** The slot needs no run. */
  public void pass(Instant slot) {
    row.setFinished(row.getFinished() + 1);
    row.setAfter(slot);
  }

  public void noteStart(Run run) {
    run.row.setBackfillId(id());
    row.setActive(row.getActive() + 1);
    row.setAfter(run.logicalDate());
  }
}

package dev.belfry.scheduler.engine.state;

import dev.belfry.events.RunState;
import dev.belfry.state.Backfill;
import dev.belfry.state.DagRow;
import java.util.List;

/** A DAG's backfills that are under way. */
public final class BackfillList {
  private final DagRow head;

  BackfillList(DagRow head) {
    this.head = head;
  }

  public boolean isEmpty() {
    return head.getBackfills().isEmpty();
  }

  public List<BackfillCursor> all() {
    return head.getBackfills().stream().map(BackfillCursor::new).toList();
  }

  public void add(BackfillCursor backfill, long slots) {
    backfill.row.setTotal(slots);
    head.getBackfills().add(backfill.row);
  }

  public void remove(BackfillCursor backfill) {
    head.getBackfills().remove(backfill.row);
  }

  /** Counts a run that has ended towards its backfill, if it has one that is still under way. */
  public void noteEnd(Run run) {
    for (Backfill row : head.getBackfills()) {
      if (row.getId().equals(run.backfillId())) {
        row.setActive(row.getActive() - 1);
        row.setFinished(row.getFinished() + 1);
        row.setFailed(row.getFailed() + (run.is(RunState.SUCCESS) ? 0 : 1));
      }
    }
    run.row.setBackfillId(null);
  }
}

package dev.belfry.scheduler.engine;

import dev.belfry.events.Cause;
import dev.belfry.events.DagChange;
import dev.belfry.events.RunState;
import dev.belfry.model.Dag;
import dev.belfry.model.StoredForm;
import dev.belfry.model.document.DagDocument;
import dev.belfry.model.document.DagReader;
import dev.belfry.model.text.Problem;
import dev.belfry.protocol.Publication;
import dev.belfry.state.TimerKind;
import dev.belfry.text.Spelling;
import java.time.Instant;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** A DAG's own life: published, rejected, paused, resumed and deleted. */
final class Publishing {
  private final Step step;

  Publishing(Step step) {
    this.step = step;
  }

  void receive(Publication publication, Instant sentAt) {
    String text = publication.getDocument();
    if (publication.getFault() != null) {
      reject(publication, List.of(publication.getFault()));
    } else if (text == null) {
      answer(publication, delete(sentAt));
    } else {
      DagDocument document =
          DagReader.readOne(
              text, new DagReader.Surroundings(null, step.engine.settings.plugins(), step.now));
      Dag dag = document.dag();
      if (dag == null) {
        reject(publication, document.errors().stream().map(Problem::inOneLine).toList());
      } else if (!dag.id().equals(step.dagId)) {
        reject(
            publication,
            List.of(
                "expected the record's key to be the dag_id '"
                    + dag.id()
                    + "', but found '"
                    + step.dagId
                    + "'"));
      } else {
        answer(publication, publish(dag, text, sentAt));
      }
    }
  }

  void reject(Publication publication, List<String> errors) {
    step.events.dagChanged(DagChange.REJECTED, publication.getDocument(), errors);
    step.dag.setRejected(true);
    step.explanations.publishDag();
    answer(
        publication,
        Answer.refused(
                "rejected "
                    + step.dagId
                    + (step.isPublished()
                        ? "; version " + step.dag.getVersion() + " stays in force"
                        : ""))
            .with(errors));
  }

  Answer publish(Dag dag, String text, Instant sentAt) {
    byte[] stored = StoredForm.write(dag);
    Version old = step.dag.getVersion() == 0 ? null : step.versions.current();
    boolean changed = old == null || !Arrays.equals(stored, StoredForm.write(old.dag));
    step.dag.setRejected(false);
    if (!changed && !step.dag.getDeleted()) {
      step.explanations.publishDag();
      return Answer.unchanged(step.dagId + " is unchanged at version " + step.dag.getVersion());
    }
    List<String> followed =
        step.isPublished() && old != null ? old.scheduling().after() : List.of();
    boolean wasStopped = old != null && step.isStopped();
    if (old == null) {
      step.dag.setFirstPublishedAt(step.now);
      step.dag.setPaused(dag.scheduling().startPaused());
    } else if (step.dag.getFault() != null) {
      step.dag.setFault(null);
      step.dag.setPaused(false);
    }
    step.dag.setDeleted(false);
    if (changed) {
      step.versions.add(dag, stored);
    }
    step.events.dagChanged(DagChange.PUBLISHED, text, List.of());
    if (wasStopped && !step.isStopped()) {
      step.slots.resumed(sentAt);
    }
    new ScheduleEdits(step).apply(old);
    step.followers.follow(followed, dag.scheduling().after());
    if (old != null && changed) {
      step.overruns.forgetRemovedTasks(old);
      step.versions.dropIfUnused(old.number);
    }
    step.admission.reconsider();
    step.watchers.reviewAll();
    step.explanations.publishDag();
    return Answer.applied("published " + step.dagId + " as version " + step.dag.getVersion());
  }

  Answer pause(Instant sentAt) {
    if (step.dag.getPaused()) {
      return Answer.unchanged(step.dagId + " is already paused");
    }
    step.slots.stopping(sentAt);
    step.dag.setPaused(true);
    announce(DagChange.PAUSED, List.of());
    return Answer.applied("paused " + step.dagId);
  }

  Answer resume(Instant sentAt) {
    if (!step.dag.getPaused()) {
      return Answer.unchanged(step.dagId + " is not paused");
    }
    step.dag.setPaused(false);
    step.dag.setFault(null);
    announce(DagChange.RESUMED, List.of());
    step.slots.resumed(sentAt);
    step.followers.triggerIfComplete();
    return Answer.applied("resumed " + step.dagId);
  }

  /**
   * Pauses a DAG that cannot be scheduled. Resuming it, or publishing a new version, tries again.
   */
  void halt(String reason) {
    if (step.dag.getFault() == null && step.dag.getVersion() > 0) {
      step.dag.setPaused(true);
      step.dag.setFault(reason);
      announce(DagChange.PAUSED, List.of(reason));
    }
  }

  Answer delete(Instant sentAt) {
    if (!step.isPublished()) {
      return Answer.unchanged("there is no DAG " + step.dagId);
    }
    int runs = step.dag.getQueuedRuns() + step.dag.getParkedRuns() + step.dag.getRunningRuns();
    step.slots.stopping(sentAt);
    step.dag.setDeleted(true);
    announce(DagChange.DELETED, List.of());
    step.dag.setDeletedAtSequence(step.dag.getSequence());
    step.followers.follow(step.versions.current().scheduling().after(), List.of());
    step.backfills.dropAll();
    cancelRunsOfDeleted();
    step.watchers.reviewAll();
    return Answer.applied(
        "deleted "
            + step.dagId
            + (runs == 0 ? "" : " and cancelled " + Spelling.count(runs, "run")));
  }

  void cancelRunsOfDeleted() {
    Iterator<Run> doomed =
        step.runs
            .unfinished("")
            .filter(run -> isDoomed(run) && run.row.getVerdict() == null)
            .iterator();
    while (doomed.hasNext()) {
      if (!step.hasBudget()) {
        step.timers.set(step.timers.ofDag(), TimerKind.SWEEP, step.now);
        return;
      }
      step.lifecycle.stop(doomed.next(), RunState.CANCELLED, Cause.OPERATOR);
    }
  }

  /** Whether a deletion is about to cancel this run. */
  boolean isDoomed(Run run) {
    return run.row.getQueuedAtSequence() < step.dag.getDeletedAtSequence();
  }

  private void announce(DagChange change, List<String> errors) {
    step.events.dagChanged(change, null, errors);
    step.explanations.publishDag();
  }

  private void answer(Publication publication, Answer answer) {
    if (publication.getCommandId() != null) {
      step.commands.answer(publication.getCommandId(), answer);
    }
  }
}

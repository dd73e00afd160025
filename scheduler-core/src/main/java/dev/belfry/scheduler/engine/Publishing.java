package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.Cause;
import dev.belfry.events.DagChange;
import dev.belfry.events.RunState;
import dev.belfry.model.Dag;
import dev.belfry.model.StoredForm;
import dev.belfry.model.document.DagDocument;
import dev.belfry.model.document.DagReader;
import dev.belfry.model.text.Problem;
import dev.belfry.protocol.Publication;
import dev.belfry.schemas.Ownership;
import dev.belfry.state.TimerKind;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.time.Instant;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A DAG's own life: published, rejected, paused, resumed and deleted. */
final class Publishing {
  private final Step step;

  Publishing(Step step) {
    this.step = step;
  }

  void receive(Publication publication, Instant sentAt) {
    if (CommandIds.TAKEN.equals(publication.getFault())) {
      step.commands.refuseInPassing(requireNonNull(publication.getCommandId()), CommandIds.TAKEN);
    } else if (step.commands.answerAgain(publication.getCommandId())) {
      return;
    } else if (publication.getFault() != null
        && ownership().objection(publication.getSource(), publication.getTakeOver()).isPresent()) {
      refuseStranger(publication, publication.getFault());
    } else if (publication.getFault() != null) {
      reject(publication, List.of(publication.getFault()));
    } else {
      take(publication, sentAt);
    }
  }

  private void take(Publication publication, Instant sentAt) {
    DagDocument document =
        publication.getDocument() == null ? null : read(publication.getDocument());
    Dag dag = document == null ? null : document.dag();
    Optional<String> objection =
        ownership().objection(publication.getSource(), publication.getTakeOver());
    if (objection.isPresent()
        && !(dag != null && publication.getSource() == null && isInForce(dag))) {
      refuseStranger(publication, objection.get());
    } else if (document == null) {
      answer(publication, delete(sentAt));
    } else if (dag == null) {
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
      answer(
          publication,
          publish(
              dag,
              requireNonNull(publication.getDocument()),
              ownership().after(publication.getSource()),
              sentAt));
    }
  }

  /** The owner's document is as good as it was, so the DAG is not shown as rejected. */
  private void refuseStranger(Publication publication, String reason) {
    step.events.dagChanged(DagChange.REJECTED, publication.getDocument(), List.of(reason));
    answer(publication, Answer.refused(reason));
  }

  /** Returns the DAG that it publishes, or null if it deletes. It reads no stored version. */
  @Nullable Dag requireAcceptable(Publication publication) {
    DagDocument document =
        publication.getDocument() == null ? null : read(publication.getDocument());
    Optional<String> problem =
        Optional.ofNullable(publication.getFault())
            .or(() -> ownership().objection(publication.getSource(), publication.getTakeOver()))
            .or(
                () ->
                    Stream.ofNullable(document)
                        .flatMap(read -> read.errors().stream())
                        .map(Problem::inOneLine)
                        .findFirst());
    if (problem.isPresent() || (document != null && !step.dagId.equals(document.dagId()))) {
      throw new InvalidValue(problem.orElse("expected the record's key to be its dag_id"));
    }
    return document == null ? null : document.dag();
  }

  /** The id of a deleted DAG is free for anyone. */
  Ownership ownership() {
    return new Ownership(step.dagId, step.isPublished() ? step.dag.getSource() : null);
  }

  DagDocument read(String text) {
    return DagReader.readOne(
        text, new DagReader.Surroundings(null, step.engine.settings.plugins(), step.now));
  }

  private boolean isInForce(Dag dag) {
    return Arrays.equals(StoredForm.write(dag), StoredForm.write(step.versions.current().dag));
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

  Answer publish(Dag dag, String text, @Nullable String source, Instant sentAt) {
    byte[] stored = StoredForm.write(dag);
    Version old = step.dag.getVersion() == 0 ? null : step.versions.current();
    boolean changed = old == null || !Arrays.equals(stored, StoredForm.write(old.dag));
    step.dag.setRejected(false);
    if (!changed && !step.dag.getDeleted()) {
      return keep(text, source);
    }
    step.dag.setSource(source);
    step.forgetting.dagPublished();
    List<String> followed =
        step.isPublished() && old != null ? old.scheduling().after() : List.of();
    boolean wasStopped = old != null && step.isStopped();
    if (old == null) {
      step.dag.setFirstPublishedAt(step.now);
      step.dag.setPaused(dag.scheduling().startPaused());
    } else if (step.dag.getFault() != null) {
      step.dag.setFault(null);
      step.dag.setPaused(step.dag.getStaysPaused());
    }
    step.dag.setDeleted(false);
    if (changed) {
      step.versions.add(dag, stored);
    }
    step.events.dagChanged(DagChange.PUBLISHED, text, List.of());
    step.definitions.versionStored(step.dag.getVersion(), text);
    step.definitions.inForceChanged();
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
    return Answer.published("published " + step.dagId + " as version " + step.dag.getVersion());
  }

  /** The document is the one in force, which may still change hands. */
  private Answer keep(String text, @Nullable String source) {
    step.explanations.publishDag();
    if (!step.dag.getHasText()) {
      step.definitions.versionStored(step.dag.getVersion(), text);
    }
    String unchanged = step.dagId + " is unchanged at version " + step.dag.getVersion();
    if (Objects.equals(source, step.dag.getSource())) {
      return Answer.unchanged(unchanged);
    }
    step.dag.setSource(source);
    step.events.dagChanged(DagChange.PUBLISHED, text, List.of());
    step.definitions.inForceChanged();
    return Answer.published(unchanged + ", and now belongs to the source " + source);
  }

  Answer pause(Instant sentAt) {
    if (step.dag.getFault() != null && !step.dag.getStaysPaused()) {
      step.dag.setStaysPaused(true);
      return Answer.applied(
          "paused", "pause", step.dagId + ", so that a new version does not resume it");
    }
    if (step.dag.getPaused()) {
      return Answer.unchanged(step.dagId + " is already paused");
    }
    step.slots.stopping(sentAt);
    step.dag.setPaused(true);
    announce(DagChange.PAUSED, List.of());
    return Answer.applied("paused", "pause", step.dagId);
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
    return Answer.applied("resumed", "resume", step.dagId);
  }

  /**
   * Pauses a DAG that cannot be scheduled. Resuming it, or publishing a new version, tries again.
   */
  void halt(String reason) {
    if (step.dag.getFault() == null && step.dag.getVersion() > 0) {
      step.dag.setStaysPaused(step.dag.getPaused());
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
    step.forgetting.dagDeleted();
    cancelRunsOfDeleted();
    step.watchers.reviewAll();
    String count = Spelling.count(runs, "run");
    return Answer.inSentences(
            "deleted " + step.dagId + (runs == 0 ? "" : " and cancelled " + count),
            "delete " + step.dagId + (runs == 0 ? "" : " and cancel " + count))
        .restingOn(step.dag.getVersion(), runs > 0);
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

  void announce(DagChange change, List<String> errors) {
    step.events.dagChanged(change, null, errors);
    step.definitions.inForceChanged();
    step.explanations.publishDag();
  }

  private void answer(Publication publication, Answer answer) {
    if (publication.getCommandId() != null) {
      step.commands.answer(publication.getCommandId(), answer);
    }
  }
}

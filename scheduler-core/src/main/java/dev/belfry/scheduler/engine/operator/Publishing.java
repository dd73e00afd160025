package dev.belfry.scheduler.engine.operator;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Ownership;
import dev.belfry.commands.Command;
import dev.belfry.events.DagChange;
import dev.belfry.model.Dag;
import dev.belfry.model.Plugins;
import dev.belfry.model.StoredForm;
import dev.belfry.model.document.DagDocument;
import dev.belfry.model.document.DagReader;
import dev.belfry.model.text.Problem;
import dev.belfry.protocol.Publication;
import dev.belfry.scheduler.engine.output.StateEvents;
import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.state.CommandIds;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.Versions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of a record of the dags topic: it publishes, deletes, or is rejected. */
public final class Publishing {
  /**
   * What a record says, found without reading any stored version.
   *
   * @param dag null if it has errors, or if it deletes
   * @param objection why its sender may not change this DAG
   */
  public record Reading(@Nullable Dag dag, List<String> errors, Optional<String> objection) {
    public Optional<String> firstProblem() {
      return objection.or(() -> errors.stream().findFirst());
    }
  }

  private final Instant now;
  private final Plugins plugins;
  private final DagState dag;
  private final Versions versions;
  private final StateEvents events;
  private final Statuses statuses;
  private final Replies replies;
  private final NewVersions newVersions;
  private final DagSwitches switches;

  public Publishing(
      Instant now,
      Plugins plugins,
      DagState dag,
      Versions versions,
      StateEvents events,
      Statuses statuses,
      Replies replies,
      NewVersions newVersions,
      DagSwitches switches) {
    this.now = now;
    this.plugins = plugins;
    this.dag = dag;
    this.versions = versions;
    this.events = events;
    this.statuses = statuses;
    this.replies = replies;
    this.newVersions = newVersions;
    this.switches = switches;
  }

  public void receive(Publication publication, Instant sentAt) {
    if (CommandIds.TAKEN.equals(publication.getFault())) {
      replies.refuseTakenId(requireNonNull(publication.getCommandId()));
    } else if (!replies.repeat(publication.getCommandId())) {
      take(publication, read(publication), sentAt);
    }
  }

  private void take(Publication publication, Reading reading, Instant sentAt) {
    Dag document = reading.dag();
    // Anyone may send the document that is in force again, as long as they claim no source.
    boolean changesNothing =
        reading.objection().isPresent()
            && document != null
            && publication.getSource() == null
            && versions.current().isSameAs(StoredForm.write(document));
    if (reading.objection().isPresent() && !changesNothing) {
      refuseStranger(publication, reading.objection().get());
    } else if (!reading.errors().isEmpty()) {
      reject(publication, reading.errors());
    } else if (document == null) {
      replies.answer(publication, switches.delete(sentAt));
    } else {
      String text = requireNonNull(publication.getDocument());
      String source = ownership().after(publication.getSource());
      replies.answer(publication, newVersions.publish(document, text, source, sentAt));
    }
  }

  public Reading read(Publication publication) {
    Optional<String> objection =
        ownership().objection(publication.getSource(), publication.getTakeOver());
    String fault = publication.getFault();
    if (fault != null) {
      return new Reading(null, List.of(fault), objection.map(any -> fault));
    }
    if (publication.getDocument() == null) {
      return new Reading(null, List.of(), objection);
    }
    DagDocument document =
        DagReader.readOne(
            publication.getDocument(), new DagReader.Surroundings(null, plugins, now));
    Dag found = document.dag();
    if (found == null) {
      return new Reading(
          null, document.errors().stream().map(Problem::inOneLine).toList(), objection);
    }
    if (!found.id().equals(dag.id())) {
      String error =
          "expected the record's key to be the dag_id '"
              + found.id()
              + "', but found '"
              + dag.id()
              + "'";
      return new Reading(null, List.of(error), objection);
    }
    return new Reading(found, List.of(), objection);
  }

  /** Why this command may not delete the DAG, if it may not. */
  public Optional<String> objectionTo(Command delete) {
    return ownership().objectionToPrune(delete.getSource());
  }

  public void reject(Publication publication, List<String> errors) {
    events.dagChanged(DagChange.REJECTED, publication.getDocument(), errors);
    dag.noteRejected(true);
    statuses.publishDag();
    String kept = dag.isPublished() ? "; version " + dag.version() + " stays in force" : "";
    replies.answer(publication, Answer.refused("rejected " + dag.id() + kept).with(errors));
  }

  /** The owner's document is as good as it was, so the DAG is not shown as rejected. */
  private void refuseStranger(Publication publication, String reason) {
    events.dagChanged(DagChange.REJECTED, publication.getDocument(), List.of(reason));
    replies.answer(publication, Answer.refused(reason));
  }

  /** The id of a deleted DAG is free for anyone. */
  private Ownership ownership() {
    return new Ownership(dag.id(), dag.isPublished() ? dag.source() : null);
  }
}

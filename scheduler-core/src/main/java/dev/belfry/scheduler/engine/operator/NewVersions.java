package dev.belfry.scheduler.engine.operator;

import dev.belfry.events.DagChange;
import dev.belfry.model.Dag;
import dev.belfry.model.StoredForm;
import dev.belfry.scheduler.engine.output.StateEvents;
import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.run.Forgetting;
import dev.belfry.scheduler.engine.run.RunQueue;
import dev.belfry.scheduler.engine.schedule.ScheduleEdits;
import dev.belfry.scheduler.engine.schedule.Slots;
import dev.belfry.scheduler.engine.state.Baselines;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.Definitions;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.scheduler.engine.waits.Followers;
import dev.belfry.scheduler.engine.waits.IncomingWaits;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts an accepted document in force. */
public final class NewVersions {
  private final Instant now;
  private final DagState dag;
  private final Versions versions;
  private final Definitions definitions;
  private final Baselines baselines;
  private final StateEvents events;
  private final Statuses statuses;
  private final RunQueue queue;
  private final Forgetting forgetting;
  private final Slots slots;
  private final ScheduleEdits edits;
  private final Followers followers;
  private final IncomingWaits incoming;

  public NewVersions(
      Instant now,
      DagState dag,
      Versions versions,
      Definitions definitions,
      Baselines baselines,
      StateEvents events,
      Statuses statuses,
      RunQueue queue,
      Forgetting forgetting,
      Slots slots,
      ScheduleEdits edits,
      Followers followers,
      IncomingWaits incoming) {
    this.now = now;
    this.dag = dag;
    this.versions = versions;
    this.definitions = definitions;
    this.baselines = baselines;
    this.events = events;
    this.statuses = statuses;
    this.queue = queue;
    this.forgetting = forgetting;
    this.slots = slots;
    this.edits = edits;
    this.followers = followers;
    this.incoming = incoming;
  }

  public Answer publish(Dag document, String text, @Nullable String source, Instant sentAt) {
    byte[] stored = StoredForm.write(document);
    Version old = dag.hasVersion() ? versions.current() : null;
    boolean differs = old == null || !old.isSameAs(stored);
    dag.noteRejected(false);
    if (!differs && !dag.isDeleted()) {
      return keep(text, source);
    }
    List<String> followed = dag.isPublished() && old != null ? old.scheduling().after() : List.of();
    boolean wasSuspended = old != null && !dag.isScheduling();

    dag.handTo(source);
    dag.publish(document.scheduling().startPaused(), now);
    forgetting.dagPublished();
    if (differs) {
      versions.add(document, stored);
    }
    events.dagChanged(DagChange.PUBLISHED, text, List.of());
    definitions.versionStored(dag.version(), text);
    definitions.inForceChanged();

    if (wasSuspended && dag.isScheduling()) {
      slots.resume(sentAt);
    }
    edits.apply(old);
    followers.follow(followed, document.scheduling().after());
    if (old != null && differs) {
      baselines.dropTasksLeftBehind(old);
      versions.dropIfUnused(old.number);
    }
    queue.reconsider();
    incoming.reviewAll();
    statuses.publishDag();
    return Answer.published("published " + dag.id() + " as version " + dag.version());
  }

  /** The document is the one in force, which may still change hands. */
  private Answer keep(String text, @Nullable String source) {
    statuses.publishDag();
    definitions.offerText(text);
    String unchanged = dag.id() + " is unchanged at version " + dag.version();
    if (Objects.equals(source, dag.source())) {
      return Answer.unchanged(unchanged);
    }
    dag.handTo(source);
    events.dagChanged(DagChange.PUBLISHED, text, List.of());
    definitions.inForceChanged();
    return Answer.published(unchanged + ", and now belongs to the source " + source);
  }
}

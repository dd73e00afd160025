package dev.belfry.scheduler.engine.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.belfry.events.Callback;
import dev.belfry.model.Dag;
import dev.belfry.model.Hook;
import dev.belfry.model.Job;
import dev.belfry.model.RetryPolicy;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/**
 * Numbers a DAG's events, fills in what they all have, and lists the callbacks that each asks for.
 */
public final class EventWriter {
  private final Instant now;
  private final DagState dag;
  private final Versions versions;
  private final Outbox outbox;
  private final RunUrls urls;
  private @Nullable UUID stepId;

  public EventWriter(Instant now, DagState dag, Versions versions, Outbox outbox, RunUrls urls) {
    this.now = now;
    this.dag = dag;
    this.versions = versions;
    this.outbox = outbox;
    this.urls = urls;
  }

  /** For an event that asks for no callback. */
  public void emit(SpecificRecordBase event) {
    emit(event, List.of());
  }

  /** For an event about slots that have no run. It takes the callbacks of the current version. */
  public void emitAboutSlots(
      SpecificRecordBase event, Hook hook, Map<String, String> timetableValues) {
    Version version = versions.current();
    emit(
        event,
        callbacks(
            version,
            hook,
            version.dag.callbacks(),
            job -> TemplateValues.withoutRun(version, timetableValues)));
  }

  /**
   * For an event about a run or one of its tasks.
   *
   * @param task whose callbacks to take; null for the DAG's
   */
  public void emitAbout(
      Run run, SpecificRecordBase event, @Nullable Hook hook, @Nullable TaskRun task) {
    event.put("run_id", run.id());
    event.put("run_type", run.type());
    event.put("logical_date", run.logicalDate());
    event.put("data_interval_start", run.intervalStart());
    event.put("data_interval_end", run.intervalEnd());
    event.put("url", urls.of(run));
    // An archived run can still be marked. Its version may have gone, and its callbacks with it.
    emit(
        event,
        hook == null || run.isArchived()
            ? List.of()
            : callbacks(
                run.version(),
                hook,
                task == null ? run.version().dag.callbacks() : task.spec().callbacks(),
                job -> TemplateValues.forCallback(run, job)));
  }

  private void emit(SpecificRecordBase event, List<Callback> callbacks) {
    long sequence = dag.nextSequence();
    Dag current = dag.hasVersion() && dag.setAsideBecause() == null ? versions.current().dag : null;
    event.put("event_id", idOf(sequence));
    event.put("dag_id", dag.id());
    event.put("sequence", sequence);
    event.put("occurred_at", now);
    event.put("owner", current == null ? null : current.about().owner());
    event.put("tags", current == null ? List.of() : current.about().tags());
    event.put("timezone", current == null ? "UTC" : current.scheduling().zone().getId());
    event.put("callbacks", callbacks);
    event.put("source", dag.source());
    outbox.emit(event);
  }

  /**
   * A hash for each event would be slow. So a step hashes once, and each event changes all but the
   * version bits of that by its sequence.
   */
  private String idOf(long sequence) {
    if (stepId == null) {
      stepId = UUID.nameUUIDFromBytes((dag.id() + "/" + now.toEpochMilli()).getBytes(UTF_8));
    }
    long spread = sequence * 0x9E3779B97F4A7C15L;
    return new UUID(
            stepId.getMostSignificantBits() ^ (spread & ~0xFFFFL),
            stepId.getLeastSignificantBits() ^ (spread & (-1L >>> 2)))
        .toString();
  }

  private static List<Callback> callbacks(
      Version version, Hook hook, Map<Hook, List<Job>> declared, Function<Job, String> context) {
    List<Callback> callbacks = new ArrayList<>();
    for (Job job : declared.getOrDefault(hook, List.of())) {
      RetryPolicy retry = job.retry();
      callbacks.add(
          new Callback(
              hook.key(),
              callbacks.size(),
              version.textOf(job.action()),
              context.apply(job),
              job.queue(),
              retry.retries(),
              retry.delay().toMillis(),
              retry.backoff(),
              retry.maxDelay().toMillis(),
              requireNonNull(job.timeout()).toMillis()));
    }
    return callbacks;
  }
}

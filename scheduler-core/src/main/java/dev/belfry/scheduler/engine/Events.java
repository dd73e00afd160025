package dev.belfry.scheduler.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.belfry.events.Callback;
import dev.belfry.events.Cause;
import dev.belfry.events.DagChange;
import dev.belfry.events.DagChanged;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.OverrunKind;
import dev.belfry.events.OverrunWarning;
import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.events.SlaKind;
import dev.belfry.events.SlaMissed;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.events.TimeRange;
import dev.belfry.model.Dag;
import dev.belfry.model.Hook;
import dev.belfry.model.Job;
import dev.belfry.model.RetryPolicy;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.schemas.Json;
import dev.belfry.state.Tally;
import dev.belfry.state.TaskRow;
import dev.belfry.state.TimerKind;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/** Builds a DAG's events, numbers them, and lists on each the callbacks that it asks for. */
final class Events {
  private static final int MAX_NAMED_TASKS = 10;

  private final Step step;
  private final Map<Run, String> urls = new HashMap<>();

  private @Nullable UUID stepId;

  Events(Step step) {
    this.step = step;
  }

  void dagChanged(DagChange change, @Nullable String document, List<String> errors) {
    var event = new DagChanged();
    event.setChange(change);
    event.setDagVersion(step.dag.getVersion() == 0 ? null : step.dag.getVersion());
    event.setPaused(step.isPaused());
    event.setDocument(document);
    event.setErrors(errors);
    emit(event, List.of());
  }

  void runChanged(Run run, @Nullable RunState previous, Cause cause) {
    var event = new DagRunStateChanged();
    event.setState(run.row.getState());
    event.setPreviousState(previous);
    event.setCause(cause);
    event.setStartDate(run.row.getStartDate());
    event.setEndDate(run.hasEnded() ? run.row.getEndDate() : null);
    event.setSlaMissed(run.row.getSlaMissed());
    event.setDagVersion(run.row.getVersion());
    event.setParams(run.inputs().getParams());
    event.setFailedTasks(failedTasks(run));
    Hook hook =
        run.is(RunState.SUCCESS) ? Hook.SUCCESS : run.is(RunState.FAILED) ? Hook.FAILURE : null;
    emitAbout(run, event, hook, null);
  }

  /**
   * A cancelled run names the teardowns that failed, since what they were to remove may still be
   * there.
   */
  private static List<String> failedTasks(Run run) {
    if (run.row.getShrunk() || !(run.is(RunState.FAILED) || run.is(RunState.CANCELLED))) {
      return List.of();
    }
    return names(
        run,
        run.set(TaskSet.FAILED).stream()
            .filter(
                index ->
                    run.is(RunState.FAILED)
                        || (run.graph().isTeardown(index)
                            && run.task(index).state() == TaskState.FAILED)));
  }

  void taskChanged(TaskRun task, TaskState previous, Cause cause, @Nullable Hook hook) {
    TaskRow row = task.row();
    var event = new TaskStateChanged();
    event.setTaskId(task.id());
    event.setAttempt(row.getAttempt());
    event.setState(row.getState());
    event.setPreviousState(previous);
    event.setCause(cause);
    event.setStartDate(row.getStartDate());
    event.setEndDate(row.getEndDate());
    event.setRetryAt(task.timers().due(TimerKind.RETRY));
    event.setWorker(
        row.getWorker() == null || row.getStartDate() == null ? null : row.getWorker().getName());
    event.setError(row.getError());
    event.setLogTail(row.getLogTail());
    event.setOutputs(previous == TaskState.RUNNING ? new TreeMap<>(row.getOutputs()) : Map.of());
    emitAbout(task.run(), event, hook, task);
  }

  void slaMissed(Run run, @Nullable TaskRun task, SlaKind kind, Instant due, Duration limit) {
    SlaMissed event = miss(kind, due, limit);
    event.setTaskId(task == null ? null : task.id());
    event.setDagrunState(run.row.getState());
    event.setWaitingOn(
        task != null && kind == SlaKind.TASK ? List.of(task.id()) : holdingUp(run, task));
    event.setParams(run.inputs().getParams());
    // A task without a callback of its own falls back on the DAG's, so that its miss is never
    // silent.
    emitAbout(
        run,
        event,
        Hook.SLA_MISS,
        task != null && task.spec().hasCallback(Hook.SLA_MISS) ? task : null);
  }

  void slotMissedDeadline(PlannedSlot slot, Duration limit) {
    Version version = step.versions.current();
    SlaMissed event = miss(SlaKind.DEADLINE, slot.runAfter().plus(limit), limit);
    event.setRunType(RunType.SCHEDULED);
    event.setLogicalDate(slot.logicalDate());
    event.setDataIntervalStart(slot.intervalStart());
    event.setDataIntervalEnd(slot.intervalEnd());
    event.setWaitingOn(List.of());
    event.setParams(Json.write(version.dag.params()));
    emit(
        event,
        callbacks(
            version,
            Hook.SLA_MISS,
            version.dag.callbacks(),
            job -> TemplateValues.withoutRun(version, slot.values())));
  }

  void overrun(Run run, OverrunKind kind, @Nullable Instant predictedEnd, @Nullable Instant due) {
    var event = new OverrunWarning();
    event.setKind(kind);
    event.setMeanMs(run.row.getMeanMs());
    event.setElapsedMs(Duration.between(run.startDate(), step.now).toMillis());
    event.setPredictedEnd(predictedEnd);
    event.setDueAt(due);
    event.setWaitingOn(holdingUp(run, null));
    event.setParams(run.inputs().getParams());
    emitAbout(
        run, event, kind == OverrunKind.LONG_RUNNING ? Hook.LONG_RUNNING : Hook.SLA_AT_RISK, null);
  }

  void intervalsSkipped(Tally tally, TimeRange range) {
    Version version = step.versions.current();
    var event = new IntervalsSkipped();
    event.setSkippedCount(tally.getCount());
    event.setFirstSkipped(tally.getFirst());
    event.setLastSkipped(tally.getLast());
    event.setCause(tally.getCause());
    event.setSkippedRange(range);
    emit(
        event,
        callbacks(
            version,
            Hook.SKIPPED_INTERVALS,
            version.dag.callbacks(),
            job -> TemplateValues.withoutRun(version, Map.of())));
  }

  /** Fills in the fields that every event has. */
  void emit(SpecificRecordBase event, List<Callback> callbacks) {
    long sequence = step.dag.getSequence() + 1;
    step.dag.setSequence(sequence);
    Dag dag =
        step.dag.getVersion() == 0 || step.dag.getSetAside() != null
            ? null
            : step.versions.current().dag;
    event.put("event_id", idOf(sequence));
    event.put("dag_id", step.dagId);
    event.put("sequence", sequence);
    event.put("occurred_at", step.now);
    event.put("owner", dag == null ? null : dag.about().owner());
    event.put("tags", dag == null ? List.of() : dag.about().tags());
    event.put("timezone", dag == null ? "UTC" : dag.scheduling().zone().getId());
    event.put("callbacks", callbacks);
    event.put("source", step.dag.getSource());
    step.emit(event);
  }

  /** A step hashes once, and each event changes that by its sequence, all but the version bits. */
  private String idOf(long sequence) {
    if (stepId == null) {
      stepId = UUID.nameUUIDFromBytes((step.dagId + "/" + step.now.toEpochMilli()).getBytes(UTF_8));
    }
    long spread = sequence * 0x9E3779B97F4A7C15L;
    return new UUID(
            stepId.getMostSignificantBits() ^ (spread & ~0xFFFFL),
            stepId.getLeastSignificantBits() ^ (spread & (-1L >>> 2)))
        .toString();
  }

  @Nullable String urlOf(Run run) {
    String console = step.engine.settings.consoleUrl();
    String url = urls.get(run);
    if (console != null && url == null) {
      url = console + "/dags/" + segment(step.dagId) + "/runs/" + segment(run.id());
      urls.put(run, url);
    }
    return url;
  }

  private static String segment(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("%3A", ":");
  }

  private void emitAbout(
      Run run, SpecificRecordBase event, @Nullable Hook hook, @Nullable TaskRun task) {
    event.put("run_id", run.id());
    event.put("run_type", run.row.getType());
    event.put("logical_date", run.row.getLogicalDate());
    event.put("data_interval_start", run.row.getDataIntervalStart());
    event.put("data_interval_end", run.row.getDataIntervalEnd());
    event.put("url", urlOf(run));
    Map<Hook, List<Job>> declared =
        run.row.getShrunk()
            ? Map.of()
            : task == null ? run.version().dag.callbacks() : task.spec().callbacks();
    emit(
        event,
        hook == null
            ? List.of()
            : callbacks(
                run.version(), hook, declared, job -> TemplateValues.forCallback(run, job)));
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

  private static SlaMissed miss(SlaKind kind, Instant due, Duration limit) {
    var event = new SlaMissed();
    event.setKind(kind);
    event.setDueAt(due);
    event.setLimitMs(limit.toMillis());
    return event;
  }

  /**
   * The tasks under way or blocked, or else those that failed. For one task, only itself and those
   * above it count.
   */
  private static List<String> holdingUp(Run run, @Nullable TaskRun target) {
    BitSet relevant = target == null ? null : run.graph().ancestors(target.index());
    if (relevant != null) {
      relevant.set(requireNonNull(target).index());
    }
    return Stream.of(
            run.union(
                List.of(
                    TaskSet.BEGUN, TaskSet.HELD_BY_PAST, TaskSet.WATCHING, TaskSet.IN_POOL_LINE)),
            run.set(TaskSet.FAILED))
        .map(
            tasks ->
                names(run, tasks.stream().filter(index -> relevant == null || relevant.get(index))))
        .filter(names -> !names.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private static List<String> names(Run run, IntStream tasks) {
    return tasks.limit(MAX_NAMED_TASKS).mapToObj(index -> run.graph().task(index).id()).toList();
  }
}

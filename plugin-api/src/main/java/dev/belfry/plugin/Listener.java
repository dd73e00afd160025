package dev.belfry.plugin;

import dev.belfry.events.CallbackFinished;
import dev.belfry.events.DagChanged;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.OverrunWarning;
import dev.belfry.events.SlaMissed;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.schemas.Event;
import java.util.Map;

/**
 * Sees every DAG's events, at least once, and in order per DAG within a topic. Override the methods
 * that you need. They are called on one thread; one that throws is called again with the same
 * event.
 */
public interface Listener extends Plugin, AutoCloseable {
  /** Takes the {@code listener.<name>.config.*} settings, before the first event. */
  default void configure(Map<String, String> config) throws Exception {}

  /** Called for each event. By default it calls the method for the event's type. */
  default void onEvent(Event event) throws Exception {
    Object record = event.record();
    if (record instanceof DagRunStateChanged changed) {
      onDagRunStateChanged(changed);
    } else if (record instanceof TaskStateChanged changed) {
      onTaskStateChanged(changed);
    } else if (record instanceof SlaMissed missed) {
      onSlaMiss(missed);
    } else if (record instanceof IntervalsSkipped skipped) {
      onIntervalsSkipped(skipped);
    } else if (record instanceof OverrunWarning warning) {
      onOverrunWarning(warning);
    } else if (record instanceof DagChanged changed) {
      onDagChanged(changed);
    } else if (record instanceof CallbackFinished finished) {
      onCallbackFinished(finished);
    }
  }

  /** By default it calls the method for the new state. */
  default void onDagRunStateChanged(DagRunStateChanged event) throws Exception {
    switch (event.getState()) {
      case QUEUED -> onDagRunQueued(event);
      case RUNNING -> onDagRunRunning(event);
      case SUCCESS -> onDagRunSuccess(event);
      case FAILED -> onDagRunFailed(event);
      case CANCELLED -> onDagRunCancelled(event);
      case UNKNOWN -> {}
    }
  }

  default void onDagRunQueued(DagRunStateChanged event) throws Exception {}

  default void onDagRunRunning(DagRunStateChanged event) throws Exception {}

  default void onDagRunSuccess(DagRunStateChanged event) throws Exception {}

  default void onDagRunFailed(DagRunStateChanged event) throws Exception {}

  default void onDagRunCancelled(DagRunStateChanged event) throws Exception {}

  /** By default it calls the method for the new state, where there is one. */
  default void onTaskStateChanged(TaskStateChanged event) throws Exception {
    switch (event.getState()) {
      case RUNNING -> onTaskInstanceRunning(event);
      case SUCCESS -> onTaskInstanceSuccess(event);
      case UP_FOR_RETRY -> onTaskInstanceRetry(event);
      case FAILED -> onTaskInstanceFailed(event);
      case SKIPPED -> onTaskInstanceSkipped(event);
      default -> {}
    }
  }

  default void onTaskInstanceRunning(TaskStateChanged event) throws Exception {}

  default void onTaskInstanceSuccess(TaskStateChanged event) throws Exception {}

  default void onTaskInstanceRetry(TaskStateChanged event) throws Exception {}

  default void onTaskInstanceFailed(TaskStateChanged event) throws Exception {}

  default void onTaskInstanceSkipped(TaskStateChanged event) throws Exception {}

  /** A run's or a task's {@code sla}, or a {@code deadline}. */
  default void onSlaMiss(SlaMissed event) throws Exception {}

  default void onIntervalsSkipped(IntervalsSkipped event) throws Exception {}

  /** By default it calls the method for the warning's kind. */
  default void onOverrunWarning(OverrunWarning event) throws Exception {
    switch (event.getKind()) {
      case SLA_AT_RISK -> onSlaAtRisk(event);
      case LONG_RUNNING -> onLongRunning(event);
      case UNKNOWN -> {}
    }
  }

  default void onSlaAtRisk(OverrunWarning event) throws Exception {}

  default void onLongRunning(OverrunWarning event) throws Exception {}

  default void onDagChanged(DagChanged event) throws Exception {}

  default void onCallbackFinished(CallbackFinished event) throws Exception {}

  /** Called when the worker stops, or a replay ends. */
  @Override
  default void close() {}
}

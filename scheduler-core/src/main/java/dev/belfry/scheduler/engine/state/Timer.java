package dev.belfry.scheduler.engine.state;

import dev.belfry.state.TimerKind;
import java.time.Instant;

/**
 * What a durable timer is for. Its owner has at most one of each.
 *
 * <p>Timers fire by their due time. At one instant they fire by the alphabetical order of their
 * stored kinds, then by run and by task. So a run's DEADLINE and SLA, and a task's, come before the
 * run's TIMEOUT, which would otherwise cancel them unreported.
 */
public sealed interface Timer permits DagTimer, RunTimer, TaskTimer, EntryTimer {
  /** Its name in the rows, which never changes. */
  TimerKind stored();

  /** Is given each timer that fires. */
  interface Handler {
    void fire(DagTimer timer);

    void fire(RunTimer timer, Run run, Instant due);

    void fire(TaskTimer timer, TaskRun task, Instant due);

    /**
     * Is given the timer of an entry.
     *
     * @param subject names the entry, to the part of the store that set the timer
     */
    void fire(EntryTimer timer, String subject);
  }
}

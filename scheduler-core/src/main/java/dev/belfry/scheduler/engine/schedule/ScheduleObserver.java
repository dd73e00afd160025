package dev.belfry.scheduler.engine.schedule;

/** Hears of what becomes of slots that get no run, within the step in which it happens. */
public interface ScheduleObserver {
  /** A slot is due, and there is no room for its run. */
  default void slotIsWaiting() {}

  /** That is no longer so, or the schedule has changed and it is not known yet. */
  default void noSlotIsWaiting() {}

  default void slotsWereSkipped() {}
}

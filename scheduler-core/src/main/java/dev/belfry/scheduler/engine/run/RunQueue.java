package dev.belfry.scheduler.engine.run;

import dev.belfry.scheduler.engine.state.Places;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.task.Observers;

/**
 * The runs that wait for a place. One that its gate holds back is parked, out of the others' way.
 */
public final class RunQueue {
  private final Places places;
  private final RunGate gate;
  private final Observers<RunObserver> observers;
  private boolean isWorthALook;

  public RunQueue(Places places, RunGate gate, Observers<RunObserver> observers) {
    this.places = places;
    this.gate = gate;
    this.observers = observers;
  }

  public void add(Run run) {
    places.enqueue(run, !gate.check(run));
    isWorthALook = true;
  }

  public void remove(Run run) {
    places.dequeue(run);
  }

  /** Parks a queued run, or brings it back, as its gate now says. */
  public void refile(Run run) {
    remove(run);
    add(run);
  }

  /** Says that a place or a candidate for one may have appeared. */
  public void reconsider() {
    isWorthALook = true;
    observers.tell(RunObserver::roomMayBeFree);
  }

  /** Whether anything has happened in this step that could let a run start. */
  boolean isWorthALook() {
    isWorthALook &= places.queued() > 0 || places.hasWaiters();
    return isWorthALook;
  }

  void noteNoneCanStart() {
    isWorthALook = false;
  }
}

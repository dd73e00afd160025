package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.state.DagRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import org.jspecify.annotations.Nullable;

/** A DAG's own condition: published, paused, deleted or set aside. */
public final class DagState {
  private final String id;
  private final DagRow head;
  private final Timers timers;

  DagState(String id, DagRow head, Timers timers) {
    this.id = id;
    this.head = head;
    this.timers = timers;
  }

  static DagRow newHead(Moment moment) {
    var head = new DagRow();
    head.setFormat(DagStore.FORMAT);
    head.setClockShiftMs(moment.clockShiftMillis());
    head.setNow(moment.now());
    head.setSlots(SlotPosition.newCursor(moment.now()));
    head.setNewestSlotRun(Instant.EPOCH);
    head.setWaitingRuns(new ArrayList<>());
    head.setBackfills(new ArrayList<>());
    head.setArrivals(new ArrayList<>());
    head.setTimers(new HashMap<>());
    head.setShrunkRuns(new HashMap<>());
    head.setTurns(new HashMap<>());
    return head;
  }

  public String id() {
    return id;
  }

  public TimerSet<DagTimer> timers() {
    return new TimerSet<>(timers, head.getTimers(), "", "");
  }

  /** The number of its current version. */
  public int version() {
    return head.getVersion();
  }

  /** Whether a document has ever been accepted. A deleted DAG keeps its last version. */
  public boolean hasVersion() {
    return head.getVersion() > 0;
  }

  public boolean isPublished() {
    return hasVersion() && !head.getDeleted();
  }

  public boolean isDeleted() {
    return head.getDeleted();
  }

  /** Others are told that a DAG is paused while it is set aside too. */
  public boolean isPaused() {
    return head.getPaused() || head.getSetAside() != null;
  }

  /** Whether its slots get runs, which they do not while it is paused or deleted. */
  public boolean isScheduling() {
    return !head.getPaused() && isPublished();
  }

  /** Whether its last document was rejected. */
  public boolean isRejected() {
    return head.getRejected();
  }

  public @Nullable String source() {
    return head.getSource();
  }

  public Instant firstPublishedAt() {
    return requireNonNull(head.getFirstPublishedAt());
  }

  /** Why the scheduler itself has paused it, if it has. */
  public @Nullable String fault() {
    return head.getFault();
  }

  /** Whether it has a fault, and a new version would end the pause with the fault. */
  public boolean isPausedOnlyByFault() {
    return head.getFault() != null && !head.getStaysPaused();
  }

  public boolean hasEvents() {
    return head.getSequence() > 0;
  }

  public long nextSequence() {
    head.setSequence(head.getSequence() + 1);
    return head.getSequence();
  }

  /** A number that this DAG has never used, for a ticket or an id. */
  public long nextNumber() {
    return nextNumber(head);
  }

  /** No ticket so far has a higher one. */
  public long lastNumber() {
    return head.getCounter();
  }

  static long nextNumber(DagRow head) {
    head.setCounter(head.getCounter() + 1);
    return head.getCounter();
  }

  /** Takes a document. It comes before the document's version is added. */
  public void publish(boolean startPaused, Instant now) {
    if (!hasVersion()) {
      head.setFirstPublishedAt(now);
      head.setPaused(startPaused);
    } else if (head.getFault() != null) {
      head.setFault(null);
      head.setPaused(head.getStaysPaused());
    }
    head.setDeleted(false);
  }

  public void handTo(@Nullable String source) {
    head.setSource(source);
  }

  public void noteRejected(boolean rejected) {
    head.setRejected(rejected);
  }

  public void pause() {
    if (head.getFault() == null) {
      head.setPaused(true);
    } else {
      head.setStaysPaused(true);
    }
  }

  public void pauseFor(String fault) {
    head.setStaysPaused(head.getPaused());
    head.setPaused(true);
    head.setFault(fault);
  }

  public void resume() {
    head.setPaused(false);
    head.setFault(null);
  }

  public void delete() {
    head.setDeleted(true);
  }

  /** Every run that has been queued so far is to be cancelled. See {@link Run#isDoomed}. */
  public void doomRuns() {
    head.setDeletedAtSequence(head.getSequence() + 1);
  }

  /** Why the scheduler does nothing with it, if that is so. */
  public @Nullable String setAsideBecause() {
    return head.getSetAside();
  }

  /** Whether it was set aside for a version, which a newer scheduler may be able to read. */
  public boolean awaitsUpgrade() {
    return head.getAwaitsUpgrade();
  }

  /** Whether it is set aside, and is to be tried again without anyone asking. */
  public boolean expectsComeback() {
    return head.getSuspendedUntil() != null;
  }

  public void setAside(String reason, boolean awaitsUpgrade) {
    head.setSetAside(reason);
    head.setAwaitsUpgrade(awaitsUpgrade);
  }

  public void tryComebackAt(Instant time) {
    head.setSuspendedUntil(time);
  }

  /** When it last came back from being set aside, or the epoch. */
  public Instant cameBackAt() {
    return requireNonNullElse(head.getCameBackAt(), Instant.EPOCH);
  }

  public void comeBack(Instant now) {
    head.setCameBackAt(now);
    head.setReleasedThrough(head.getCounter());
    head.setSetAside(null);
    head.setSuspendedUntil(null);
  }

  /** Raises its rows' format to this release's. Returns whether they need migrating. */
  public boolean raiseFormat() {
    boolean isOld = head.getFormat() < DagStore.FORMAT;
    head.setFormat(Math.max(head.getFormat(), DagStore.FORMAT));
    return isOld;
  }

  /** Returns whether that differs from the status that was published last. */
  public boolean noteStatus(int hash) {
    boolean differs = hash != head.getStatusHash();
    head.setStatusHash(hash);
    return differs;
  }
}

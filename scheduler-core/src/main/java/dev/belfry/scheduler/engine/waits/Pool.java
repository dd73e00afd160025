package dev.belfry.scheduler.engine.waits;

import dev.belfry.client.Wrappers;
import dev.belfry.protocol.PoolAnswer;
import dev.belfry.protocol.PoolRelease;
import dev.belfry.protocol.PoolRequest;
import dev.belfry.protocol.PoolWithdrawal;
import dev.belfry.protocol.Ticket;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.scheduler.engine.state.PoolStore;

/**
 * A named limit on running tasks across DAGs. Its permits go by priority, and then oldest logical
 * date first.
 */
public final class Pool {
  private static final int MAX_ANSWERS_PER_STEP = 500;
  private static final int MAX_DROPPED_PER_STEP = 1000;

  private final Owner.OfPool owner;
  private final PoolStore store;

  public Pool(Owner.OfPool owner, PoolStore store) {
    this.owner = owner;
    this.store = store;
  }

  /** The task hears at once whether it has a permit or stands in line. */
  public void request(PoolRequest request) {
    store.join(request);
    grant();
    if (store.isInLine(request.getTicket())) {
      answer(request.getTicket(), false);
    }
  }

  public void release(PoolRelease release) {
    store.release(release.getTicket());
    grant();
  }

  public void withdraw(PoolWithdrawal withdrawal) {
    store.withdraw(withdrawal);
    grant();
  }

  public void resize(int size) {
    boolean wasUnset = store.size() == null;
    store.resize(size);
    if (wasUnset) {
      // Those in line have been told that nobody has set it, and say so in `why`.
      store.firstInLine(MAX_ANSWERS_PER_STEP).forEach(ticket -> answer(ticket, false));
    }
  }

  /** What is left over after a step's worth is granted in the next. */
  public void grant() {
    if (store.hasWithdrawals()) {
      store.dropWithdrawn(MAX_DROPPED_PER_STEP);
    }
    if (store.grantable() > 0) {
      for (Ticket ticket : store.firstInLine(Math.min(store.grantable(), MAX_ANSWERS_PER_STEP))) {
        if (store.isWithdrawn(ticket)) {
          return;
        }
        store.grant(ticket);
        answer(ticket, true);
      }
    }
  }

  public boolean hasWork() {
    return store.grantable() > 0 || store.hasWithdrawals();
  }

  public void publishStatus() {
    store.status().ifPresent(status -> store.outbox.emit(Wrappers.status(owner.key(), "", status)));
  }

  private void answer(Ticket ticket, boolean granted) {
    store.outbox.send(ticket.getDagId(), new PoolAnswer(ticket, granted, store.size()));
  }
}

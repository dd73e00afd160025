package dev.belfry.callbacks;

import dev.belfry.client.Threads;
import dev.belfry.model.text.Durations;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Event;
import dev.belfry.text.Spelling;
import java.time.Duration;
import java.util.function.Consumer;

/** Gives past events to a listener. It joins no group and runs no callback. */
public final class Replay implements Consumer<Event> {
  private static final int ATTEMPTS = 3;
  private static final Duration MAX_WAIT = Duration.ofSeconds(5);

  private final Subscription listener;
  private long count;

  public Replay(Subscription listener) {
    this.listener = listener;
  }

  public long count() {
    return count;
  }

  /** Someone is watching a replay, so it gives up soon, and says where to go on. */
  @Override
  public void accept(Event event) {
    if (!listener.wants(event)) {
      return;
    }
    Subscription.Failure failure = null;
    for (int attempt = 1; ; attempt++) {
      failure = listener.receiver().receive(event, failure).orElse(null);
      if (failure == null) {
        break;
      }
      if (attempt == ATTEMPTS || failure.retryIn() == null) {
        throw new BelfryException(
            "the listener %s failed on event %d of %s, after %s: %s. To go on from there, add --since %s"
                .formatted(
                    listener.name(),
                    event.sequence(),
                    event.dagId(),
                    Spelling.count(count, "event"),
                    failure.error(),
                    event.occurredAt()));
      }
      Threads.pause(Durations.shorter(failure.retryIn(), MAX_WAIT));
    }
    count++;
  }
}

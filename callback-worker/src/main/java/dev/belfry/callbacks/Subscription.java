package dev.belfry.callbacks;

import dev.belfry.client.Topic;
import dev.belfry.protocol.Delivery;
import dev.belfry.schemas.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A listener as a worker or a replay sees it, whether it is a plugin or an action.
 *
 * @param from where it begins if it has never run; null for now
 */
public record Subscription(
    String name, List<EventSelector> selectors, @Nullable Instant from, Receiver receiver) {
  /** Takes events one at a time. */
  public interface Receiver extends AutoCloseable {
    /** Empty on success. It is given the failure of the attempt before, if there was one. */
    Optional<Failure> receive(Event event, @Nullable Failure last);

    @Override
    void close();
  }

  /** There is no {@code retryIn} once the retries are used up, which makes it a dead letter. */
  public record Failure(String error, @Nullable Duration retryIn, Delivery delivery) {}

  public List<Topic> topics() {
    return selectors.stream().map(EventSelector::topic).distinct().toList();
  }

  public boolean wants(Event event) {
    return selectors.stream().anyMatch(selector -> selector.matches(event));
  }
}

package dev.belfry.callbacks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.belfry.events.CallbackFinished;
import dev.belfry.protocol.Delivery;
import dev.belfry.protocol.DeliveryOutcome;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.schemas.Event;
import dev.belfry.worker.RecordedReports;
import dev.belfry.worker.VirtualClock;
import dev.belfry.worker.WorkerClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ListenerFeedTest {
  private final VirtualClock clock = new VirtualClock();
  private final RecordedReports reports = new RecordedReports();
  private final Records records = new Records();
  private final Receiver receiver = new Receiver();
  private final ListenerFeed feed = feedOf(EventSelector.all());

  private static final class Receiver implements Subscription.Receiver {
    final List<String> received = new ArrayList<>();

    /** By an event's id, how its next attempt fails: with the wait for a retry, or for good. */
    final Map<String, Optional<Duration>> failures = new HashMap<>();

    Runnable whileReceiving = () -> {};
    volatile boolean closed;

    @Override
    public Optional<Subscription.Failure> receive(Event event, Subscription.Failure last) {
      received.add(event.id() + (last == null ? "" : " again"));
      whileReceiving.run();
      var delivery = new Delivery(event.id(), "{}", Records.callback(0, "x", "q"), 1, List.of());
      return Optional.ofNullable(failures.remove(event.id()))
          .map(wait -> new Subscription.Failure("down", wait.orElse(null), delivery));
    }

    @Override
    public void close() {
      closed = true;
    }
  }

  private ListenerFeed feedOf(List<EventSelector> selectors) {
    return new ListenerFeed(
        records, new Subscription("audit", selectors, null, receiver), reports, clock);
  }

  private void give(String... ids) {
    for (String id : ids) {
      records.give(feed, Records.FIRST, id, Records.event(id));
    }
  }

  private void ownFor(Duration time) {
    feed.ownsUntil(clock.nanoTime() + time.toNanos());
  }

  private void deliverAll() {
    while (feed.deliverNext(receiver)) {
      assertThat(receiver.received).hasSizeLessThan(100);
    }
  }

  @Test
  void itDeliversNothingWithoutProofThatItOwnsThePartitions() {
    give("a1");
    deliverAll();
    assertThat(receiver.received).isEmpty();

    ownFor(Duration.ofSeconds(8));
    deliverAll();

    assertThat(receiver.received).containsExactly("a1");
    assertThat(records.done).containsExactly("a1");
  }

  @Test
  void itStopsDeliveringWhenItsProofRunsOut() {
    receiver.whileReceiving = () -> clock.advance(Duration.ofSeconds(4));
    give("a1", "a2", "a3");
    ownFor(Duration.ofSeconds(8));
    deliverAll();

    assertThat(receiver.received).containsExactly("a1", "a2");
  }

  @Test
  void aRetryKeepsItsDagInOrderWhileOthersGoOn() {
    receiver.failures.put("a1", Optional.of(Duration.ofSeconds(2)));
    give("a1", "a2", "b1");
    ownFor(Duration.ofSeconds(8));
    deliverAll();
    reports.confirmAll();
    assertThat(records.done).containsExactly("b1");
    assertThat(reports.of(DeliveryReport.class))
        .extracting(DeliveryReport::getOutcome, DeliveryReport::getWaitMs)
        .containsExactly(tuple(DeliveryOutcome.LISTENER_FAILED, 2000L));

    clock.advance(Duration.ofSeconds(2));
    deliverAll();

    assertThat(receiver.received).containsExactly("a1", "b1", "a1 again", "a2");
    assertThat(records.done).containsExactly("b1", "a1", "a2");
  }

  @Test
  void aDeadLetterHoldsNothingBackAndIsDoneOnceItsReportIsConfirmed() {
    receiver.failures.put("a1", Optional.empty());
    give("a1", "a2");
    ownFor(Duration.ofSeconds(8));
    deliverAll();
    assertThat(reports.of(DeliveryReport.class))
        .extracting(DeliveryReport::getOutcome)
        .containsExactly(DeliveryOutcome.FAILED);
    assertThat(records.done).containsExactly("a2");

    reports.confirmAll();

    assertThat(records.done).containsExactly("a2", "a1");
  }

  @Test
  void aFailureOnTheNewsOfAListenersFailureIsNotReported() {
    var news = new CallbackFinished();
    news.setEventId("a1");
    news.setDagId("a");
    news.setCallback("listener:audit");
    receiver.failures.put("a1", Optional.empty());
    records.give(feed, Records.FIRST, "a1", news);
    ownFor(Duration.ofSeconds(8));
    deliverAll();

    assertThat(reports.sent()).isEmpty();
    assertThat(records.done).containsExactly("a1");
  }

  @Test
  void anEventThatTheListenerDoesNotWantIsDoneAtOnce() {
    records.give(
        feedOf(List.of(EventSelector.parse("SlaMissed"))),
        Records.FIRST,
        "a1",
        Records.event("a1"));

    assertThat(records.done).containsExactly("a1");
  }

  @Test
  void aReleasedPartitionsEventsAreLeftToTheNextOwnerEvenOneThatIsFailing() {
    receiver.failures.put("a1", Optional.of(Duration.ZERO));
    receiver.whileReceiving = () -> feed.release(List.of(Records.FIRST));
    give("a1", "a2");
    records.give(feed, Records.SECOND, "b1", Records.event("b1"));
    ownFor(Duration.ofHours(1));
    deliverAll();

    assertThat(receiver.received).containsExactly("a1", "b1");
    assertThat(records.done).containsExactly("b1");
  }

  @Test
  void aFeedThatNeverStartedClosesItsListenerAndDeliversNothing() {
    give("a1");
    ownFor(Duration.ofSeconds(8));

    feed.drain();

    assertThat(receiver.closed).isTrue();
    assertThat(receiver.received).isEmpty();
  }

  @Test
  void aStartedFeedDeliversOnItsOwnThreadUntilItIsDrained() {
    var live =
        new ListenerFeed(
            records,
            new Subscription("audit", EventSelector.all(), null, receiver),
            reports,
            WorkerClock.SYSTEM);
    live.start();
    records.give(live, Records.FIRST, "a1", Records.event("a1"));
    live.ownsUntil(System.nanoTime() + Duration.ofHours(1).toNanos());

    await().untilAsserted(() -> assertThat(records.done).containsExactly("a1"));
    live.drain();
    assertThat(receiver.closed).isTrue();
  }
}

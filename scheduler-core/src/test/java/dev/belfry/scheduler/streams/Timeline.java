package dev.belfry.scheduler.streams;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.PriorityQueue;
import java.util.Queue;

/** A virtual clock in milliseconds, with things to do at later times. */
final class Timeline {
  private record Item(long at, long number, Runnable action) {}

  /** Delivers in the order of sending, as one partition of a topic does to one reader. */
  final class Channel {
    private final Deque<Runnable> arrived = new ArrayDeque<>();
    private long last;
    private boolean isHeld;

    void send(long lag, Runnable delivery) {
      last = Math.max(last, now + lag);
      after(
          last - now,
          () -> {
            arrived.add(delivery);
            hold(isHeld);
          });
    }

    /** Its reader stops, or goes on. */
    void hold(boolean held) {
      isHeld = held;
      while (!isHeld && !arrived.isEmpty()) {
        arrived.remove().run();
      }
    }
  }

  private final Queue<Item> items =
      new PriorityQueue<>(Comparator.comparingLong(Item::at).thenComparingLong(Item::number));
  private long now;
  private long numbered;

  long now() {
    return now;
  }

  void after(long millis, Runnable action) {
    items.add(new Item(now + millis, numbered++, action));
  }

  void every(long millis, Runnable action) {
    after(
        millis,
        () -> {
          action.run();
          every(millis, action);
        });
  }

  void pass(Duration length) {
    long end = now + length.toMillis();
    while (!items.isEmpty() && items.peek().at() <= end) {
      Item item = items.remove();
      now = item.at();
      item.action().run();
    }
    now = end;
  }
}

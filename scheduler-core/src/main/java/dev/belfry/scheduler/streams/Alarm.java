package dev.belfry.scheduler.streams;

import dev.belfry.model.text.Times;
import java.time.Duration;
import java.time.Instant;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.jspecify.annotations.Nullable;

/**
 * A punctuation that fires once. A periodic one would commit a transaction each time, even when
 * idle.
 */
final class Alarm {
  /**
   * A cancelled punctuation stays in Streams' queue until its time, so none is set further ahead.
   */
  private static final Duration MAX_DELAY = Duration.ofMinutes(1);

  private final ProcessorContext<?, ?> context;
  private final Pace pace;
  private final SteadyTime clock;
  private final Runnable action;
  private @Nullable Cancellable scheduled;
  private Instant ringsAt = Instant.MAX;

  /** {@link #ringsAt} holds only until the clock jumps. */
  private long jumped;

  Alarm(ProcessorContext<?, ?> context, Pace pace, SteadyTime clock, Runnable action) {
    this.clock = clock;
    this.context = context;
    this.pace = pace;
    this.action = action;
  }

  /** It may ring earlier, so the action must check what is due. */
  void ringBy(Instant time) {
    SteadyTime.Reading reading = clock.read();
    if (!time.isBefore(ringsAt) && reading.jumpedMillis() == jumped) {
      return;
    }
    jumped = reading.jumpedMillis();
    Instant now = reading.wall();
    long delay =
        Math.max(
            1,
            Duration.between(now, Times.later(now, Times.earlier(time, now.plus(MAX_DELAY))))
                .toMillis());
    close();
    ringsAt = Times.earlier(time, now.plus(MAX_DELAY));
    scheduled =
        context.schedule(
            Duration.ofMillis(delay),
            PunctuationType.WALL_CLOCK_TIME,
            timestamp -> {
              close();
              action.run();
            });
    pace.expect(this, delay);
  }

  void close() {
    if (scheduled != null) {
      scheduled.cancel();
    }
    scheduled = null;
    ringsAt = Instant.MAX;
    pace.forget(this);
  }
}

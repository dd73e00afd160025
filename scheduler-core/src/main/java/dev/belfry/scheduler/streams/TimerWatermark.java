package dev.belfry.scheduler.streams;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.Wrappers;
import dev.belfry.model.text.Times;
import dev.belfry.protocol.Marker;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * The time up to which a partition has read all its reports, and so may fire timers. It sends a
 * marker through its own reports and reads it back. After a start or a stall it first sends a probe
 * through the intake, behind the commands that waited meanwhile.
 */
final class TimerWatermark {
  /** Workers that could not reach Kafka need a moment to write what they have been holding. */
  private static final Duration SETTLING = Duration.ofSeconds(2);

  /**
   * What held up this thread may be a frozen broker, which a worker gives up on only after its
   * request's timeout.
   */
  private static final Duration SETTLING_AFTER_STALL = Duration.ofSeconds(5);

  /** A marker cannot be lost, but the partition's timers must not rest on that. */
  private static final Duration RESEND = Duration.ofMinutes(2);

  private final int partition;
  private final BooleanSupplier hasRunningWork;
  private final Supplier<Instant> lastStall;
  private final Consumer<SpecificRecord> send;

  private Instant stallSeen = Instant.EPOCH;
  private boolean probed;
  private Instant quietUntil = Instant.MIN;
  private @Nullable Instant upSince;
  private @Nullable Marker outstanding;
  private Instant readUpTo = Instant.MIN;

  /**
   * @param send takes a probe as a {@link Marker}, and a marker as a {@link Report}
   */
  TimerWatermark(
      int partition,
      Instant now,
      BooleanSupplier hasRunningWork,
      Supplier<Instant> lastStall,
      Consumer<SpecificRecord> send) {
    this.partition = partition;
    this.hasRunningWork = hasRunningWork;
    this.lastStall = lastStall;
    this.send = send;
    recover(now);
  }

  /** Sends a marker if a wake has fallen due beyond the watermark, and returns the watermark. */
  Instant advance(Instant now, UnaryOperator<Instant> firstWakeAfter) {
    noticeStall(now);
    if (!nextAction(firstWakeAfter.apply(readUpTo)).isAfter(now)) {
      outstanding = new Marker(partition, UUID.randomUUID().toString(), now);
      send.accept(probed ? Wrappers.report(outstanding) : outstanding);
    }
    return readUpTo;
  }

  /** When {@link #advance} next has something to do. */
  Instant nextAction(Instant nextWake) {
    if (outstanding != null) {
      return outstanding.getSentAt().plus(RESEND);
    }
    return upSince == null ? quietUntil : nextWake;
  }

  void readBack(Marker marker, Instant now) {
    noticeStall(now);
    if (Objects.equals(marker, outstanding)) {
      outstanding = null;
      if (probed) {
        readUpTo = marker.getSentAt();
        upSince = requireNonNullElse(upSince, readUpTo);
      }
      probed = true;
    }
  }

  Instant upSince(Instant now) {
    noticeStall(now);
    return requireNonNullElse(upSince, now);
  }

  private void noticeStall(Instant now) {
    if (!lastStall.get().equals(stallSeen)) {
      recover(now);
    }
  }

  private void recover(Instant now) {
    stallSeen = lastStall.get();
    probed = false;
    upSince = null;
    outstanding = null;
    if (readUpTo.isAfter(now)) {
      // The clock has gone back, so reports are yet to be written for times that it had passed.
      readUpTo = Instant.MIN;
    }
    quietUntil =
        hasRunningWork.getAsBoolean()
            ? Times.later(now.plus(SETTLING), stallSeen.plus(SETTLING_AFTER_STALL))
            : now;
  }
}

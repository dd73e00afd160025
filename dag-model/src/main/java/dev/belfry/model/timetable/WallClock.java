package dev.belfry.model.timetable;

import static java.util.Objects.requireNonNull;

import dev.belfry.plugin.Timetable;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Optional;

/**
 * The daylight-saving rule. Each wall-clock time fires exactly once: one in a gap moves later by
 * the gap's length, and a repeated one fires at its first occurrence.
 */
record WallClock(LocalTimes times) implements Timetable {
  @Override
  public Optional<ZonedDateTime> nextSlot(ZonedDateTime after) {
    ZoneRules rules = after.getZone().getRules();
    ZonedDateTime fromGap = null;
    Optional<LocalDateTime> candidate = times.next(searchStart(after, rules));
    while (candidate.isPresent()) {
      LocalDateTime local = candidate.get();
      ZonedDateTime slot = local.atZone(after.getZone());
      if (!slot.isAfter(after)) {
        candidate = times.next(local);
      } else if (slot.toLocalDateTime().equals(local)) {
        return Optional.of(fromGap != null && fromGap.isBefore(slot) ? fromGap : slot);
      } else {
        // It moved out of a gap, perhaps past a time that follows the gap.
        fromGap = fromGap == null ? slot : fromGap;
        candidate =
            times.next(LocalTimes.justBefore(rules.getTransition(local).getDateTimeAfter()));
      }
    }
    return Optional.ofNullable(fromGap);
  }

  /** The time that a slot stands for, which is earlier than its own if it moved out of a gap. */
  LocalDateTime intendedTime(ZonedDateTime slot) {
    LocalDateTime own = slot.toLocalDateTime();
    LocalDateTime inGap = searchStart(slot, slot.getZone().getRules());
    return !inGap.equals(own) && has(inGap) && !has(own) ? inGap : own;
  }

  private boolean has(LocalDateTime time) {
    return times.next(LocalTimes.justBefore(time)).equals(Optional.of(time));
  }

  /** Just after a gap, times inside it are still to come. */
  private static LocalDateTime searchStart(ZonedDateTime after, ZoneRules rules) {
    ZoneOffsetTransition last = rules.previousTransition(after.toInstant().plusNanos(1));
    boolean justAfterGap =
        last != null
            && last.isGap()
            && after.toInstant().isBefore(last.getInstant().plus(last.getDuration()));
    return justAfterGap
        ? after.toLocalDateTime().minus(requireNonNull(last).getDuration())
        : after.toLocalDateTime();
  }

  /**
   * The exception, for a cron that matches every hour: it fires whenever the clock shows a match.
   */
  static Timetable inRealTime(LocalTimes times) {
    return after -> {
      ZonedDateTime from = after;
      LocalDateTime searched = after.toLocalDateTime();
      while (true) {
        Optional<LocalDateTime> local = times.next(searched);
        ZoneOffsetTransition change = after.getZone().getRules().nextTransition(from.toInstant());
        if (local.isEmpty() || change == null || local.get().isBefore(change.getDateTimeBefore())) {
          ZoneOffset offset = from.getOffset();
          return local.map(time -> time.toInstant(offset).atZone(after.getZone()));
        }
        from = change.getInstant().atZone(after.getZone());
        searched = LocalTimes.justBefore(change.getDateTimeAfter());
      }
    };
  }
}

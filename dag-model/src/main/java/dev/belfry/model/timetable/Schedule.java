package dev.belfry.model.timetable;

import dev.belfry.model.Plugins;
import dev.belfry.model.ScheduleSpec;
import dev.belfry.model.text.Times;
import dev.belfry.plugin.RunContext;
import dev.belfry.plugin.Slot;
import dev.belfry.text.DateSpelling;
import java.time.Duration;
import java.time.Instant;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;

/**
 * A DAG's whole timetable. Slots are named by their logical dates, and the DAG's start and end
 * dates are not its concern.
 */
public final class Schedule {
  private static final Instant END_OF_TIME =
      Year.of(DateSpelling.LAST_YEAR + 1).atDay(1).atStartOfDay().toInstant(ZoneOffset.UTC);

  private final ZoneId zone;
  private final List<Part> parts;
  private final Series slots = this::next;
  private final boolean dueOnTheDot;

  /**
   * @throws TimetableFault as does every method, if a plugin misbehaves
   */
  public Schedule(ScheduleSpec spec, ZoneId zone, Plugins plugins) {
    this.zone = zone;
    this.parts = new Parts(zone, plugins).of(spec);
    var none = new ScheduleSpec.Timing(Duration.ZERO, null, false);
    this.dueOnTheDot = !usesPlugin() && parts.stream().allMatch(part -> part.timing().equals(none));
  }

  public boolean usesPlugin() {
    return parts.stream().anyMatch(part -> part.base() instanceof GuardedTimetable);
  }

  /** The first slot strictly after this time. */
  public Optional<Instant> next(Instant after) {
    Instant first = END_OF_TIME;
    for (Part part : parts) {
      first = Times.earlier(first, next(part, after).orElse(END_OF_TIME));
    }
    return first.equals(END_OF_TIME) ? Optional.empty() : Optional.of(first);
  }

  public Optional<Instant> atOrBefore(Instant time) {
    return slots.atOrBefore(time);
  }

  public Optional<Instant> previous(Instant slot) {
    return atOrBefore(slot.minusMillis(1));
  }

  /** The newest slot that is due by this time, and not itself later. */
  public Optional<Instant> newestDueBy(Instant time) {
    return slots.lastWhere(time, slot -> !runAfter(slot).isAfter(time));
  }

  /** When a slot is due, which is never before the one that precedes it. */
  public Instant runAfter(Instant slot) {
    if (dueOnTheDot) {
      return slot;
    }
    Instant due = ownRunAfter(partOf(slot), slot);
    if (parts.size() > 1 || usesPlugin()) {
      for (Part part : parts) {
        due = Times.later(due, lastDueOf(part, slot, due));
      }
    }
    return due;
  }

  public RunContext context(Instant slot) {
    return partOf(slot).context(new Neighbourhood(slot));
  }

  /**
   * Within one part due times rise, so only the last slot that it defines before this one can hold
   * it back.
   */
  private Instant lastDueOf(Part part, Instant slot, Instant atLeast) {
    Series own = after -> next(part, after);
    Optional<Instant> earlier = own.atOrBefore(slot.minusMillis(1));
    while (earlier.isPresent() && ownRunAfter(part, earlier.get()).isAfter(atLeast)) {
      if (partOf(earlier.get()).equals(part)) {
        return ownRunAfter(part, earlier.get());
      }
      earlier = own.atOrBefore(earlier.get().minusMillis(1));
    }
    return atLeast;
  }

  private Instant ownRunAfter(Part part, Instant slot) {
    return part.runAfter(new Neighbourhood(slot)).toInstant();
  }

  private Part partOf(Instant slot) {
    return parts.size() == 1
        ? parts.get(0)
        : parts.stream()
            .filter(part -> next(part, slot.minusMillis(1)).equals(Optional.of(slot)))
            .findFirst()
            .orElse(parts.get(0));
  }

  private Optional<Instant> next(Part part, Instant after) {
    return part.nextSlot(after.atZone(zone)).map(ZonedDateTime::toInstant);
  }

  /** Looks for a neighbour only when a timetable asks for it. */
  private final class Neighbourhood implements Slot {
    private final Instant time;
    private boolean searched;
    private Optional<ZonedDateTime> previous = Optional.empty();

    Neighbourhood(Instant time) {
      this.time = time;
    }

    @Override
    public ZonedDateTime time() {
      return time.atZone(zone);
    }

    @Override
    public Optional<ZonedDateTime> previous() {
      if (!searched) {
        previous = Schedule.this.previous(time).map(slot -> slot.atZone(zone));
        searched = true;
      }
      return previous;
    }

    @Override
    public Optional<ZonedDateTime> next() {
      return Schedule.this.next(time).map(slot -> slot.atZone(zone));
    }
  }
}

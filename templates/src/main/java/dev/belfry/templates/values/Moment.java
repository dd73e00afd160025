package dev.belfry.templates.values;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** A time in UTC. It is also text, spelt in ISO 8601. */
public record Moment(Instant instant) {
  private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant END = Instant.parse("+10000-01-01T00:00:00Z");

  public Moment plus(Duration span) {
    Instant moved = instant.plus(span);
    if (moved.isBefore(FIRST) || !moved.isBefore(END)) {
      throw Fault.value("<> moved by <> is outside the years 1 to 9999", this, span);
    }
    return new Moment(moved);
  }

  public OffsetDateTime inUtc() {
    return instant.atOffset(ZoneOffset.UTC);
  }
}

package dev.belfry.plugin;

import java.time.ZonedDateTime;
import java.util.Optional;

/** A slot, with its neighbours in the DAG's whole timetable, interims and holidays included. */
public interface Slot {
  ZonedDateTime time();

  Optional<ZonedDateTime> previous();

  Optional<ZonedDateTime> next();
}

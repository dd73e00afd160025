package dev.belfry.model.timetable;

import dev.belfry.schemas.BelfryException;

/** A plugin's timetable is missing, threw, hung or did not advance. */
public final class TimetableFault extends BelfryException {
  private static final long serialVersionUID = 1L;

  TimetableFault(String plugin, String problem) {
    super("the timetable plugin '" + plugin + "' " + problem);
  }
}

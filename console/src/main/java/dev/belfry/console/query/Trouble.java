package dev.belfry.console.query;

import dev.belfry.schemas.AvroJson;

/** The kinds of thing that someone should look at, gravest first. */
public enum Trouble {
  FAILED("Failed", true),
  LATE("Late", true),
  AT_RISK("At risk", false),
  LONG_RUNNING("Running long", false),
  BLOCKED("Blocked", false),
  SKIPPED("Skipped", true),
  REJECTED("Rejected", false),
  DEAD("Dead letters", false);

  public final String label;

  /** Whether it counts only for a day. The others count while they last. */
  public final boolean fades;

  Trouble(String label, boolean fades) {
    this.label = label;
    this.fades = fades;
  }

  public String word() {
    return AvroJson.word(this);
  }
}

package dev.belfry.console.pages;

import dev.belfry.commands.CommandKind;
import dev.belfry.schemas.AvroJson;

/** What a person can do. Its name in lower case, with dashes, is its address. */
public enum Deed {
  TRIGGER("Trigger", CommandKind.TRIGGER),
  BACKFILL("Backfill", CommandKind.BACKFILL),
  CANCEL_BACKFILL("Cancel backfill", CommandKind.CANCEL_BACKFILL),
  CLEAR("Clear", CommandKind.CLEAR),
  CLEAR_RANGE("Clear runs", CommandKind.CLEAR),
  CANCEL("Cancel", CommandKind.CANCEL),
  MARK_SUCCESS("Mark success", CommandKind.MARK_SUCCESS),
  MARK_FAILED("Mark failed", CommandKind.MARK_FAILED),
  PAUSE("Pause", CommandKind.PAUSE),
  RESUME("Resume", CommandKind.RESUME),
  DELETE("Delete", CommandKind.DELETE),
  RETRY("Retry", CommandKind.RETRY_DEAD_LETTERS),
  RETRY_ALL("Retry all", CommandKind.RETRY_DEAD_LETTERS),
  DISCARD("Discard", CommandKind.DISCARD_DEAD_LETTERS),
  DISCARD_ALL("Discard all", CommandKind.DISCARD_DEAD_LETTERS),
  POOL("Resize", CommandKind.SET_POOL);

  public final String label;
  final CommandKind kind;

  Deed(String label, CommandKind kind) {
    this.label = label;
    this.kind = kind;
  }

  public String path() {
    return "/do/" + AvroJson.word(this).replace('_', '-');
  }

  /** Whether its button says all that it does, so that it needs no preview. */
  boolean isPlain() {
    return this == PAUSE || this == RESUME || this == RETRY || this == POOL;
  }

  /** Whether it is a command for each of several dead letters. */
  boolean isBulk() {
    return this == RETRY_ALL || this == DISCARD_ALL;
  }
}

package dev.belfry.console.pages;

import dev.belfry.commands.CommandKind;
import dev.belfry.schemas.AvroJson;

/** What a person can do. Its name in lower case, with dashes, is its address. */
public enum Deed {
  TRIGGER("Trigger", CommandKind.TRIGGER, Needs.NEW_RUN),
  BACKFILL("Backfill", CommandKind.BACKFILL, Needs.NEW_BACKFILL),
  CANCEL_BACKFILL("Cancel backfill", CommandKind.CANCEL_BACKFILL, Needs.BACKFILL),
  CLEAR("Clear", CommandKind.CLEAR, Needs.RUN),
  CLEAR_RANGE("Clear runs", CommandKind.CLEAR, Needs.RANGE_OF_RUNS),
  CANCEL("Cancel", CommandKind.CANCEL, Needs.RUN),
  MARK_SUCCESS("Mark success", CommandKind.MARK_SUCCESS, Needs.RUN),
  MARK_FAILED("Mark failed", CommandKind.MARK_FAILED, Needs.RUN),
  PAUSE("Pause", CommandKind.PAUSE, Needs.DAG),
  RESUME("Resume", CommandKind.RESUME, Needs.DAG),
  DELETE("Delete", CommandKind.DELETE, Needs.DAG),
  RETRY("Retry", CommandKind.RETRY_DEAD_LETTERS, Needs.LETTER),
  RETRY_ALL("Retry all", CommandKind.RETRY_DEAD_LETTERS, Needs.EACH_LETTER),
  DISCARD("Discard", CommandKind.DISCARD_DEAD_LETTERS, Needs.LETTER),
  DISCARD_ALL("Discard all", CommandKind.DISCARD_DEAD_LETTERS, Needs.EACH_LETTER),
  POOL("Resize", CommandKind.SET_POOL, Needs.POOL);

  /** What a deed's command takes from the form. */
  enum Needs {
    DAG,
    NEW_RUN,
    /** A run, or one of its tasks. */
    RUN,
    RANGE_OF_RUNS,
    NEW_BACKFILL,
    BACKFILL,
    LETTER,
    EACH_LETTER,
    POOL
  }

  public final String label;
  final CommandKind kind;
  final Needs needs;

  Deed(String label, CommandKind kind, Needs needs) {
    this.label = label;
    this.kind = kind;
    this.needs = needs;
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
    return needs == Needs.EACH_LETTER;
  }
}

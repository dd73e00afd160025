package dev.belfry.model;

import java.time.Duration;

/** What Belfry refuses to take on. */
public final class Limits {
  /** A document, both as written and with its aliases expanded. */
  public static final int DOCUMENT_BYTES = 900 * 1024;

  /** A document once every task has its copy of {@code default_args}. */
  public static final int NORMALIZED_BYTES = 32 * 1024 * 1024;

  public static final int PRIORITY = 1_000_000;
  public static final int TASKS = 10_000;
  public static final int NESTING = 50;
  public static final int ID_LENGTH = 250;

  /** The params of a run, or the outputs of a task. */
  public static final int VALUES_BYTES = 64 * 1024;

  public static final int TAGS = 50;
  public static final int ACTIONS_PER_CALLBACK = 20;
  public static final int WAITS_PER_TASK = 100;

  /** The bases of one schedule, counting each cron of a list and each interim. */
  public static final int SCHEDULE_PARTS = 400;

  public static final Duration MIN_INTERVAL = Duration.ofMillis(100);
  public static final Duration MAX_DURATION = Duration.ofDays(36_500);

  /** Beyond this, an attempt's log keeps only excerpts and its end. */
  public static final int LOG_CHARS = 10 << 20;

  private Limits() {}
}

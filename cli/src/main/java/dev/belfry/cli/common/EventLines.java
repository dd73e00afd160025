package dev.belfry.cli.common;

import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.model.text.EventWords;
import dev.belfry.schemas.Event;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Events as readable lines. */
public record EventLines(ZoneId zone, DateTimeFormatter times) {
  public static final DateTimeFormatter DATE_AND_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  private static final int ID_WIDTH = 14;

  /** With the date, in UTC. */
  public static EventLines dated() {
    return new EventLines(
        ZoneOffset.UTC, DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ssX", Locale.ROOT));
  }

  /** With the time of day on this machine. */
  public static EventLines live() {
    return new EventLines(
        ZoneId.systemDefault(), DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT));
  }

  /**
   * Leaves out what a reader who follows runs takes for granted: queueing, and tasks that go well.
   */
  public static boolean isNews(Event event) {
    if (event.record() instanceof TaskStateChanged task) {
      return task.getState() == TaskState.FAILED || task.getState() == TaskState.UP_FOR_RETRY;
    }
    return !(event.record() instanceof DagRunStateChanged run
        && run.getState() == RunState.QUEUED
        && run.getPreviousState() == null);
  }

  public String of(Event event) {
    var words = new EventWords(event.toMap());
    return withoutRun(event, words)
        + (words.has("run_id") ? "  [" + words.text("run_id") + "]" : "");
  }

  public String withoutRun(Event event) {
    return withoutRun(event, new EventWords(event.toMap()));
  }

  private String withoutRun(Event event, EventWords words) {
    String detail = words.detail();
    return of(
        event.occurredAt(),
        event.dagId(),
        words.headline() + (detail.isEmpty() ? "" : ": " + detail));
  }

  public String of(Instant time, String source, String text) {
    return times.format(time.atZone(zone))
        + "  "
        + source
        + " ".repeat(Math.max(0, ID_WIDTH - source.length()))
        + "  "
        + text;
  }
}

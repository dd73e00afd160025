package dev.belfry.console.pages;

import static java.util.stream.Collectors.joining;

import dev.belfry.console.query.Page;
import dev.belfry.console.query.RunInfo;
import dev.belfry.console.query.RunQueries;
import dev.belfry.console.query.StatusQueries;
import dev.belfry.console.query.WaitQueries;
import dev.belfry.model.text.Durations;
import dev.belfry.model.text.EventWords;
import dev.belfry.model.text.LocalTimes;
import dev.belfry.model.text.YamlText;
import dev.belfry.schemas.Json;
import dev.belfry.text.Spelling;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Values as the pages word them. */
public final class Show {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  private Show() {}

  public static String time(@Nullable Instant time, String zone) {
    return time == null ? "–" : TIME.format(time.atZone(ZoneId.of(zone)));
  }

  /** "5m ago", "in 2h". */
  public static String relative(Instant time) {
    Duration away = Duration.between(Instant.now(), time);
    String length =
        Durations.format(away.abs().truncatedTo(ChronoUnit.SECONDS))
            .replaceFirst("(?<=[a-z])\\d.*", "");
    return length.equals("0s") ? "now" : away.isNegative() ? length + " ago" : "in " + length;
  }

  public static String between(@Nullable Instant start, @Nullable Instant end) {
    return start == null
        ? "–"
        : Durations.format(
            end == null
                ? Duration.between(start, Instant.now()).truncatedTo(ChronoUnit.SECONDS)
                : Duration.between(start, end));
  }

  /** All of a run's executions together. */
  public static String took(RunInfo run) {
    return run.executions() == 0
        ? "–"
        : Durations.format(
            run.hasEnded() ? run.duration() : run.duration().truncatedTo(ChronoUnit.SECONDS));
  }

  public static String words(String name) {
    return name.replace('_', ' ');
  }

  public static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** So that a state shows by more than its colour. */
  public static String glyph(String state) {
    return switch (state) {
      case "success" -> "✓";
      case "failed", "dead" -> "✕";
      case "running" -> "▸";
      case "queued" -> "…";
      case "up_for_retry", "retrying" -> "↻";
      case "skipped" -> "»";
      case "upstream_failed" -> "↑";
      case "cancelled" -> "–";
      case "paused" -> "‖";
      case "late" -> "!";
      case "unknown" -> "?";
      default -> "·";
    };
  }

  /**
   * A message of the scheduler, with its times on the zone's clock. Its first letter stays, since
   * it may be an id's.
   */
  public static String inZone(String message, String zone) {
    return LocalTimes.within(message, ZoneId.of(zone));
  }

  /** Leaves out what it shares with the DAG or run that is being shown. */
  public static String place(WaitQueries.Place place, String dagId, @Nullable String runId) {
    boolean isOwnDag = place.dagId().equals(dagId) && place.runId() != null;
    boolean isOwnRun = isOwnDag && place.taskId() != null && Objects.equals(place.runId(), runId);
    return Stream.of(
            isOwnDag ? null : place.dagId(), isOwnRun ? null : place.runId(), place.taskId())
        .filter(Objects::nonNull)
        .collect(joining(" / "));
  }

  /** Which limits a run missed. */
  public static String misses(RunInfo run) {
    return Stream.of(
            run.slaMissed() ? "its SLA" : "",
            run.deadlineMissed() ? "its deadline" : "",
            run.taskMissed() ? "a task's limit" : "")
        .filter(limit -> !limit.isEmpty())
        .collect(joining(" and ", "missed ", ""));
  }

  public static String repair(RunQueries.RepairInfo repair) {
    String verb =
        switch (repair.state()) {
          case "pending" -> "cleared";
          case "queued" -> "queued again";
          case "success", "failed" -> "marked " + repair.state();
          default -> repair.state();
        };
    int unnamed = repair.taskCount() - repair.taskIds().size();
    return repair.taskCount() == 0
        ? "The run was " + verb
        : Spelling.count(repair.taskCount(), "task")
            + (repair.taskCount() == 1 ? " was " : " were ")
            + verb
            + ": "
            + String.join(", ", repair.taskIds())
            + (unnamed > 0 ? " and " + number(unnamed) + " more" : "");
  }

  static String letter(StatusQueries.DeadLetterInfo letter) {
    return letter.callback()
        + (letter.runId() == null ? "" : " of " + letter.runId())
        + (letter.taskId() == null ? "" : " / " + letter.taskId());
  }

  public static String total(Page<?> page, String noun) {
    Integer total = page.total();
    return (total == null ? "Over " + number(Page.MAX_COUNTED) : number(total))
        + " "
        + noun
        + (total != null && total == 1 ? "" : "s");
  }

  /** A decimal as people write it, and anything else but text as JSON. */
  public static String value(@Nullable Object value) {
    return value instanceof BigDecimal decimal && Math.abs(decimal.scale()) <= 30
        ? decimal.toPlainString()
        : Json.plainText(value);
  }

  /** The state that an event's mark shows. */
  public static String tone(EventWords event) {
    return switch (event.text("type")) {
      case "SlaMissed", "OverrunWarning" -> "late";
      case "IntervalsSkipped" -> "skipped";
      case "CallbackFinished" -> event.text("outcome");
      case "DagChanged" ->
          Map.of("rejected", "failed", "paused", "paused", "deleted", "cancelled")
              .getOrDefault(event.text("change"), "pending");
      default -> event.text("state");
    };
  }

  /** The entries of a JSON object, as text. */
  public static Map<String, String> entries(String json) {
    Map<String, String> entries = new LinkedHashMap<>();
    Json.readObject(json).forEach((name, value) -> entries.put(name, value(value)));
    return entries;
  }

  public static String yaml(String json) {
    return YamlText.write(Json.readObject(json));
  }
}

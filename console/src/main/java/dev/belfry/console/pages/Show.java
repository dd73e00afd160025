package dev.belfry.console.pages;

import dev.belfry.model.text.Durations;
import dev.belfry.model.text.EventWords;
import dev.belfry.model.text.YamlText;
import dev.belfry.schemas.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Values as the pages word them. */
public final class Show {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  private static final Map<String, String> CONCERNS =
      Map.of(
          "failed",
          "Failed",
          "late",
          "Late",
          "at_risk",
          "At risk",
          "long_running",
          "Running long",
          "blocked",
          "Blocked",
          "skipped",
          "Skipped",
          "rejected",
          "Rejected",
          "dead",
          "Dead letters");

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
      default -> "·";
    };
  }

  public static String concern(String kind) {
    return CONCERNS.getOrDefault(kind, kind);
  }

  /** Where all of a kind are listed, if anywhere. */
  public static @Nullable String allOf(String kind) {
    return switch (kind) {
      case "failed" -> "/runs?state=failed";
      case "late" -> "/events?type=SlaMissed";
      case "skipped" -> "/events?type=IntervalsSkipped";
      case "at_risk", "long_running" -> "/events?type=OverrunWarning";
      case "blocked" -> "/runs?state=running";
      case "rejected" -> "/events?type=DagChanged";
      default -> "/dead-letters";
    };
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
    Json.readObject(json).forEach((name, value) -> entries.put(name, Json.plainText(value)));
    return entries;
  }

  public static String yaml(String json) {
    return YamlText.write(Json.readObject(json));
  }

  /** A log without the codes that colour a terminal. */
  public static String plain(String log) {
    return log.replaceAll("\u001b\\[[0-9;?]*[A-Za-z]", "");
  }
}

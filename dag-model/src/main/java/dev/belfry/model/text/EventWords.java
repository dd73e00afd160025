package dev.belfry.model.text;

import static java.util.stream.Collectors.joining;

import dev.belfry.text.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An event, in its JSON form, put into words for a terminal or a mail. */
public record EventWords(Map<String, @Nullable Object> event) {

  /** A few words, to follow the DAG's id in a subject line. */
  public String headline() {
    return switch (text("type")) {
      case "DagRunStateChanged" -> "run " + change();
      case "TaskStateChanged" -> "task " + text("task_id") + " " + change();
      case "SlaMissed" ->
          (has("task_id") ? "task " + text("task_id") : has("run_id") ? "run" : "slot")
              + " missed its "
              + promise();
      case "OverrunWarning" ->
          text("kind").equals("long_running")
              ? "run is taking longer than usual"
              : "run is likely to be late";
      case "IntervalsSkipped" -> "skipped " + Spelling.count(number("skipped_count"), "slot");
      case "DagChanged" -> text("change");
      case "CallbackFinished" -> text("callback") + " " + verb(text("outcome"));
      default -> text("type");
    };
  }

  /** What the headline leaves out: by how much, against what, and why. It may be empty. */
  public String detail() {
    return switch (text("type")) {
      case "DagRunStateChanged" ->
          sentence(
              took(),
              cause(),
              list("failed_tasks", "failed: "),
              Boolean.TRUE.equals(event.get("sla_missed")) ? "it missed its SLA" : "");
      case "TaskStateChanged" ->
          sentence(
              number("attempt") > 1 ? "attempt " + number("attempt") : "",
              took(),
              text("error").isEmpty() ? cause() : text("error"),
              at("retry_at", "next attempt at "));
      case "SlaMissed" ->
          sentence(
              "due at "
                  + localTime("due_at")
                  + ", "
                  + span("limit_ms")
                  + " after it "
                  + (text("kind").equals("deadline") ? "could start" : "started"),
              overdue(),
              heldUpBy());
      case "OverrunWarning" ->
          sentence(
              "running for "
                  + span("elapsed_ms")
                  + (has("mean_ms") ? " against a mean of " + span("mean_ms") : ""),
              forecast(),
              heldUpBy());
      case "IntervalsSkipped" ->
          sentence(
              localTime("first_skipped")
                  + (number("skipped_count") > 1 ? " to " + localTime("last_skipped") : ""),
              skipCause(text("cause")));
      case "DagChanged" ->
          sentence(
              text("change").equals("published") ? "version " + number("dag_version") : "",
              text("change").equals("published") && Boolean.TRUE.equals(event.get("paused"))
                  ? "paused"
                  : "",
              String.join("; ", items("errors")));
      case "CallbackFinished" ->
          sentence(
              number("attempt") > 1 ? "attempt " + number("attempt") : "",
              text("error"),
              at("retry_at", "next attempt at "));
      default -> "";
    };
  }

  public String text(String field) {
    return Objects.toString(event.get(field), "");
  }

  public boolean has(String field) {
    return event.get(field) != null;
  }

  public ZoneId zone() {
    return ZoneId.of(has("timezone") ? text("timezone") : "UTC");
  }

  /** In the DAG's zone, which it names unless that is UTC. */
  public String localTime(String field) {
    return LocalTimes.of(time(field), zone()).replace(" UTC", "");
  }

  private String change() {
    return isMark() ? "was marked " + text("state") : verb(text("state"));
  }

  private boolean isMark() {
    return text("cause").equals("operator") && List.of("success", "failed").contains(text("state"));
  }

  private static String verb(String state) {
    return switch (state) {
      case "success" -> "succeeded";
      case "running" -> "started";
      case "up_for_retry", "retrying" -> "will be tried again";
      case "upstream_failed" -> "cannot run, because a task before it failed";
      case "pending" -> "was cleared";
      case "dead" -> "became a dead letter";
      default -> state;
    };
  }

  private String promise() {
    return text("kind").equals("deadline") ? "deadline" : "SLA";
  }

  private String took() {
    // A mark ends a task at the time of the mark, however long ago its attempt ended.
    return has("start_date") && has("end_date") && !(isMark() && has("task_id"))
        ? "took " + Durations.format(Duration.between(time("start_date"), time("end_date")))
        : "";
  }

  private String cause() {
    return switch (text("cause")) {
      case "timeout" -> "timed out";
      case "lost" -> "its worker went away";
      case "operator" -> "by an operator";
      default -> "";
    };
  }

  private String overdue() {
    Duration late = Duration.between(time("due_at"), time("occurred_at"));
    return late.toSeconds() < 1 ? "" : "now " + Durations.format(late) + " late";
  }

  private String heldUpBy() {
    if (!has("run_id")) {
      return "it has no run yet, because max_active_runs are under way";
    }
    if (text("dagrun_state").equals("failed")) {
      return "the run has failed" + list("waiting_on", " at ");
    }
    return text("dagrun_state").equals("queued")
        ? "the run has not started"
        : list("waiting_on", "held up by ");
  }

  private String forecast() {
    if (!has("predicted_end")) {
      return "";
    }
    Duration over = Duration.between(time("due_at"), time("predicted_end"));
    return "due at "
        + localTime("due_at")
        + (over.toSeconds() < 1
            ? ", with no time left to spare"
            : " and predicted to end " + Durations.format(over) + " after that");
  }

  public static String skipCause(String cause) {
    return switch (cause) {
      case "paused" -> "the DAG was paused";
      case "max_active_runs" -> "max_active_runs were under way";
      case "scheduler_down" -> "the scheduler was down";
      default -> "it was too late to run them";
    };
  }

  private String at(String field, String words) {
    return has(field) ? words + localTime(field) : "";
  }

  private String list(String field, String words) {
    return items(field).isEmpty() ? "" : words + String.join(", ", items(field));
  }

  private List<String> items(String field) {
    return event.get(field) instanceof List<?> items
        ? items.stream().map(String::valueOf).toList()
        : List.of();
  }

  private String span(String field) {
    return Durations.format(Duration.ofMillis(number(field)));
  }

  private long number(String field) {
    return event.get(field) instanceof Number number ? number.longValue() : 0;
  }

  private Instant time(String field) {
    return Instant.parse(text(field));
  }

  private static String sentence(String... parts) {
    return Arrays.stream(parts).filter(part -> !part.isEmpty()).collect(joining("; "));
  }
}

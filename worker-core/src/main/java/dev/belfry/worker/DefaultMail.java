package dev.belfry.worker;

import static java.util.stream.Collectors.joining;

import dev.belfry.model.text.EventWords;
import dev.belfry.templates.web.Escapes;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The mail that an {@code email} action sends unless it has its own subject and body. */
record DefaultMail(
    String dagId, String headline, String detail, Map<String, String> facts, String link) {
  static DefaultMail ofEvent(Map<String, @Nullable Object> event) {
    var words = new EventWords(event);
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Run", words.text("run_id"));
    facts.put("Logical date", words.has("logical_date") ? words.localTime("logical_date") : "");
    facts.put("Worker", words.text("worker"));
    facts.put("Owner", words.text("owner"));
    facts.put("Reported", words.localTime("occurred_at"));
    facts.put("Times are in", words.zone().getId());
    if (words.text("type").equals("IntervalsSkipped")) {
      facts.put(
          "To run them",
          "belfry backfill "
              + words.text("dag_id")
              + " --from "
              + words.text("first_skipped")
              + " --to "
              + words.text("last_skipped"));
    }
    facts.values().removeIf(String::isEmpty);
    return new DefaultMail(
        words.text("dag_id"), words.headline(), words.detail(), facts, words.text("url"));
  }

  static DefaultMail ofTask(Map<String, @Nullable Object> values) {
    var words = new EventWords(values);
    return new DefaultMail(
        words.text("dag_id"),
        "reached " + words.text("task_id") + " for " + words.text("ds"),
        "",
        Map.of("Run", words.text("run_id")),
        words.text("url"));
  }

  String subject() {
    return "[Belfry] " + dagId + ": " + headline;
  }

  String text() {
    String rows =
        facts.entrySet().stream()
            .map(fact -> fact.getKey() + ": " + fact.getValue())
            .collect(joining("\n"));
    return Stream.of(dagId + ": " + headline, sentence(), rows, link)
        .filter(part -> !part.isEmpty())
        .collect(joining("\n\n", "", "\n"));
  }

  String html() {
    String rows =
        facts.entrySet().stream()
            .map(
                fact ->
                    "<tr><td style=\"padding:2px 16px 2px 0;color:#666\">"
                        + fact.getKey()
                        + "</td><td>"
                        + Escapes.html(fact.getValue())
                        + "</td></tr>")
            .collect(joining());
    return "<div style=\"font:15px/1.5 sans-serif\"><h2 style=\"font-size:18px\">"
        + Escapes.html(dagId + ": " + headline)
        + "</h2><p>"
        + Escapes.html(sentence())
        + "</p><table>"
        + rows
        + "</table>"
        + (link.isEmpty() ? "" : "<p><a href=\"" + Escapes.html(link) + "\">Open the run</a></p>")
        + "</div>";
  }

  private String sentence() {
    return detail.isEmpty() ? "" : org.apache.commons.lang3.StringUtils.capitalize(detail) + ".";
  }
}

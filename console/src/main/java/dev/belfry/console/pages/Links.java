package dev.belfry.console.pages;

import static java.util.stream.Collectors.joining;

import dev.belfry.console.query.Attention;
import dev.belfry.console.query.Trouble;
import dev.belfry.console.query.WaitQueries;
import dev.belfry.templates.web.Escapes;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The console's addresses, in which users' ids stay text. */
public final class Links {
  private Links() {}

  public static String dag(String dagId) {
    return "/dags/" + encode(dagId);
  }

  /** The DAG's page if there is no run. */
  public static String run(String dagId, @Nullable String runId) {
    return dag(dagId) + (runId == null ? "" : "/runs/" + encode(runId));
  }

  public static String task(String dagId, String runId, String taskId) {
    return run(dagId, runId) + "/tasks/" + encode(taskId);
  }

  public static String of(WaitQueries.Place place) {
    return place.runId() == null || place.taskId() == null
        ? run(place.dagId(), place.runId())
        : task(place.dagId(), place.runId(), place.taskId());
  }

  /**
   * Null for a file that states no id. A DAG that was never accepted has no page, but it has
   * events.
   */
  public static @Nullable String of(Trouble kind, Attention.Item item) {
    if (kind != Trouble.REJECTED) {
      return run(item.dagId(), item.runId());
    }
    return item.dagId().isEmpty() ? null : to("/events", "dag", item.dagId(), "type", "DagChanged");
  }

  public static String version(String dagId, int version) {
    return to(dag(dagId) + "/versions", "version", version);
  }

  /** Where all that was counted is listed, of one DAG or of all. */
  public static String all(Trouble kind, @Nullable String dagId) {
    return to(kind == Trouble.DEAD ? "/dead-letters" : "/attention/" + kind.word(), "dag", dagId);
  }

  /** Takes names and values in turn. */
  public static String to(String path, @Nullable Object... query) {
    return withQuery(path, Map.of(), query);
  }

  /** The same, on top of a query that is there. */
  static String withQuery(
      String path, Map<String, @Nullable Object> present, @Nullable Object... changes) {
    Map<String, @Nullable Object> query = new LinkedHashMap<>(present);
    for (int index = 0; index < changes.length; index += 2) {
      query.put(String.valueOf(changes[index]), changes[index + 1]);
    }
    String text =
        query.entrySet().stream()
            .filter(entry -> !Objects.toString(entry.getValue(), "").isEmpty())
            .map(entry -> encode(entry.getKey()) + "=" + encode(String.valueOf(entry.getValue())))
            .collect(joining("&"));
    return text.isEmpty() ? path : path + "?" + text;
  }

  static String encode(String text) {
    return Escapes.url(text).replace("%3A", ":");
  }
}

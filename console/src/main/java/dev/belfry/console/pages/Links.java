package dev.belfry.console.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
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

  /** Takes names and values in turn. */
  public static String to(String path, @Nullable Object... query) {
    Map<String, @Nullable Object> named = new LinkedHashMap<>();
    for (int index = 0; index < query.length; index += 2) {
      named.put(String.valueOf(query[index]), query[index + 1]);
    }
    return withQuery(path, named);
  }

  static String withQuery(String path, Map<String, @Nullable Object> query) {
    String text =
        query.entrySet().stream()
            .filter(entry -> !Objects.toString(entry.getValue(), "").isEmpty())
            .map(entry -> encode(entry.getKey()) + "=" + encode(String.valueOf(entry.getValue())))
            .collect(joining("&"));
    return text.isEmpty() ? path : path + "?" + text;
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("%3A", ":");
  }
}

package dev.belfry.console.pages;

import dev.belfry.console.api.Guard;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What every page knows about its request.
 *
 * @param query its parameters, for links that change one of them
 */
public record Frame(
    String path, Map<String, List<String>> query, Guard.Visitor visitor, int percentRead) {
  public String param(String name) {
    return query.getOrDefault(name, List.of()).stream().findFirst().orElse("");
  }

  /**
   * This page with one parameter changed, or removed for null, and from the start of its list
   * unless that is what changes.
   */
  public String with(String name, @Nullable Object value) {
    Map<String, @Nullable Object> changed = new LinkedHashMap<>();
    query.keySet().stream()
        .filter(key -> !key.equals("offset"))
        .forEach(key -> changed.put(key, param(key)));
    changed.put(name, value);
    return Links.withQuery(path, changed);
  }

  /** The value of {@code aria-current} for a link to a section. */
  public String current(String section) {
    return (section.equals("/") ? path.equals("/") : path.startsWith(section)) ? "page" : "false";
  }
}

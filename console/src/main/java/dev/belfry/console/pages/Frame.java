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
 * @param doubt why the page may be out of date
 */
public record Frame(
    String path,
    Map<String, List<String>> query,
    Guard.Visitor visitor,
    int percentRead,
    @Nullable String doubt,
    @Nullable Notice notice) {
  public String param(String name) {
    return query.getOrDefault(name, List.of()).stream().findFirst().orElse("");
  }

  /**
   * This page with some parameters changed, or removed for null, and from the start of its list
   * unless they say where. It takes names and values in turn.
   */
  public String with(@Nullable Object... changes) {
    Map<String, @Nullable Object> changed = new LinkedHashMap<>();
    query.keySet().stream()
        .filter(key -> !key.equals("offset") && !key.equals("cursor"))
        .forEach(key -> changed.put(key, param(key)));
    return Links.withQuery(path, changed, changes);
  }

  public String here() {
    return with("cursor", param("cursor"), "offset", param("offset"));
  }

  /** The value of {@code aria-current} for a link to a section. */
  public String current(String section) {
    return (section.equals("/")
            ? path.equals("/") || path.startsWith("/attention")
            : path.startsWith(section))
        ? "page"
        : "false";
  }
}

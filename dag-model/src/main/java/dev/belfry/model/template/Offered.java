package dev.belfry.model.template;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a document offers to all its templates.
 *
 * @param params the defaults, or null if any DAG's may come
 * @param isScheduled whether there are runs that have just those defaults
 * @param isOpen whether unknown names may turn up later, as those of a timetable plugin do
 */
public record Offered(
    @Nullable Map<String, @Nullable Object> params,
    boolean isScheduled,
    Set<String> tasks,
    boolean isOpen) {
  /** A listener serves every DAG, so it can use a param only with a default. */
  public static final Offered TO_LISTENERS = new Offered(null, false, Set.of(), false);

  public Set<String> paramNames() {
    return params == null ? Set.of() : params.keySet();
  }
}

package dev.belfry.console.query;

import org.jspecify.annotations.Nullable;

/** Which DAGs a list is about: all, one, or those whose id has some text. */
public record DagChoice(@Nullable String dagId, @Nullable String part) {
  public static final DagChoice ALL = new DagChoice(null, null);

  public static DagChoice exactly(@Nullable String dagId) {
    return new DagChoice(dagId, null);
  }

  Selection narrow(Selection rows, String column) {
    return rows.and(column + " = ?", dagId)
        .and(
            column + " in (select dag_id from dags where dag_id like ? escape '/')",
            part == null ? null : "%" + part.replaceAll("[%_/]", "/$0") + "%");
  }
}

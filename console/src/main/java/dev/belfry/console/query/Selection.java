package dev.belfry.console.query;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a table: a {@code from} clause, and a {@code where} made of those filters that were
 * given.
 */
record Selection(String from, String where, List<Object> arguments) {
  static Selection of(String from, Object... arguments) {
    return new Selection(from, "true", List.of(arguments));
  }

  /** Leaves the clause out if its argument is null. */
  Selection and(String clause, @Nullable Object argument) {
    return argument == null ? this : andAll(clause, List.of(argument));
  }

  Selection and(String clause) {
    return andAll(clause, List.of());
  }

  Selection andAll(String clause, List<Object> more) {
    return new Selection(
        from, where + " and " + clause, Stream.concat(arguments.stream(), more.stream()).toList());
  }

  String select(String columns) {
    return "select " + columns + " from " + from + " where " + where;
  }
}

package dev.belfry.console.query;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code where} clause made of those filters that were given. */
final class Conditions {
  private final List<String> clauses = new ArrayList<>(List.of("true"));
  private final List<Object> arguments = new ArrayList<>();

  Conditions and(String clause, @Nullable Object argument) {
    if (argument != null) {
      clauses.add(clause);
      arguments.add(argument);
    }
    return this;
  }

  String sql() {
    return " where " + String.join(" and ", clauses);
  }

  Object[] arguments() {
    return arguments.toArray();
  }
}

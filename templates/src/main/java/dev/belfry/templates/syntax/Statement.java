package dev.belfry.templates.syntax;

import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Values;
import java.util.List;

/** A part of a template. */
public sealed interface Statement {
  /** What the author wrote outside any tag. */
  record Text(String text) implements Statement {}

  /** An expression in double braces. */
  record Print(Expression expression) implements Statement {}

  /** The first branch whose condition is true runs. That of {@code else} always is. */
  record If(List<Branch> branches) implements Statement {}

  /** One {@code if}, {@code elif} or {@code else}. */
  record Branch(Expression condition, List<Statement> body) {}

  /**
   * A loop.
   *
   * @param filter which items it takes
   * @param otherwise what runs if it takes none
   */
  record For(
      Target target,
      Expression items,
      Expression filter,
      List<Statement> body,
      List<Statement> otherwise)
      implements Statement {}

  /** The tag {@code set}. */
  record Assign(Target target, Expression value) implements Statement {}

  /** One name that takes a value, or several that take its items. */
  record Target(List<String> names, boolean unpacks) {
    /** A value for each name. */
    public List<Object> split(Object value, Budget budget) {
      List<Object> items = unpacks ? Values.items(value, budget) : List.of(value);
      if (items.size() != names.size()) {
        throw Fault.value(
            "<> does not have one item for each of " + String.join(", ", names), value);
      }
      return items;
    }
  }
}

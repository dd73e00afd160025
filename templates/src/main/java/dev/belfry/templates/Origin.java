package dev.belfry.templates;

import java.util.Set;

/**
 * Where a value came from.
 *
 * @param isData whether anyone but the author and the worker's operator may have decided it
 */
public record Origin(boolean isData, boolean isSecret) {
  /** The template itself, or a var or a variable that the worker's operator set. */
  static final Origin TRUSTED = new Origin(false, false);

  private static final Set<String> OPERATORS = Set.of("secrets", "vars", "env");

  static Origin of(String root, boolean isSecret) {
    return new Origin(!OPERATORS.contains(root), isSecret);
  }

  Origin and(Origin other) {
    return new Origin(isData || other.isData, isSecret || other.isSecret);
  }
}

package dev.belfry.templates;

import dev.belfry.text.InvalidValue;

/** A template takes too many steps, or makes too much text. Trying again would not help. */
public final class OverLimit extends InvalidValue {
  private static final long serialVersionUID = 1L;

  OverLimit(String problem) {
    super(problem);
  }
}

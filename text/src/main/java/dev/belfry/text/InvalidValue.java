package dev.belfry.text;

import dev.belfry.schemas.BelfryException;
import org.jspecify.annotations.Nullable;

/** A value that cannot be used, with a hint at what would do. Whoever knows its place adds that. */
public class InvalidValue extends BelfryException {
  private static final long serialVersionUID = 1L;

  private final String problem;
  private final @Nullable String hint;

  public InvalidValue(String problem) {
    this(problem, null);
  }

  public InvalidValue(String problem, @Nullable String hint) {
    super(hint == null ? problem : problem + "; " + hint);
    this.problem = problem;
    this.hint = hint;
  }

  public String problem() {
    return problem;
  }

  public @Nullable String hint() {
    return hint;
  }
}

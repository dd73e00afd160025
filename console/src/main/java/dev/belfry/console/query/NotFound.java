package dev.belfry.console.query;

import dev.belfry.schemas.BelfryException;

/** What was asked for does not exist, or the read model has not heard of it yet. */
public final class NotFound extends BelfryException {
  private static final long serialVersionUID = 1L;

  public NotFound(String what) {
    super("there is no " + what);
  }
}

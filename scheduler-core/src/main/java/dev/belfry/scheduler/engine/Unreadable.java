package dev.belfry.scheduler.engine;

import dev.belfry.schemas.BelfryException;

/** Something that is stored cannot be read, as after a return to an older release. */
final class Unreadable extends BelfryException {
  private static final long serialVersionUID = 1L;

  Unreadable(String what, RuntimeException cause) {
    super("its " + what + " cannot be read: " + BelfryException.describe(cause), cause);
  }
}

package dev.belfry.scheduler.engine.state;

import dev.belfry.schemas.BelfryException;

/** Something that is stored cannot be read, as after a return to an older release. */
public final class Unreadable extends BelfryException {
  private static final long serialVersionUID = 1L;

  public final boolean isVersion;

  private Unreadable(String what, RuntimeException cause, boolean isVersion) {
    super("its " + what + " cannot be read: " + BelfryException.describe(cause), cause);
    this.isVersion = isVersion;
  }

  static Unreadable version(int number, RuntimeException cause) {
    return new Unreadable("version " + number, cause, true);
  }

  static Unreadable row(String key, RuntimeException cause) {
    return new Unreadable(key.equals(Keys.HEAD) ? "head row" : "row " + key, cause, false);
  }
}

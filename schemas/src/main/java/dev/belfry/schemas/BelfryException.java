package dev.belfry.schemas;

import static java.util.Objects.requireNonNullElse;

/** A failure whose message is written for the user, and is shown without a stack trace. */
public class BelfryException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BelfryException(String message) {
    super(message);
  }

  public BelfryException(String message, Throwable cause) {
    super(message, cause);
  }

  /** The innermost message, which is the one that says what went wrong. */
  public static String describe(Throwable failure) {
    Throwable described = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause.getMessage() != null) {
        described = cause;
      }
      if (cause instanceof BelfryException) {
        break;
      }
    }
    return requireNonNullElse(described.getMessage(), described.getClass().getSimpleName());
  }
}

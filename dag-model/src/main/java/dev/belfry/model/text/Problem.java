package dev.belfry.model.text;

import org.jspecify.annotations.Nullable;

/** Something wrong, or for a warning doubtful, at a line and column that count from 1. */
public record Problem(
    int line, int column, String message, @Nullable String hint, boolean warning) {
  public String describe(String file) {
    return file
        + ":"
        + line
        + ":"
        + column
        + ": "
        + (warning ? "warning: " : "")
        + message
        + (hint == null ? "" : "\n  hint: " + hint);
  }

  public String inOneLine() {
    return "line " + line + ": " + message + (hint == null ? "" : "; " + hint);
  }
}

package dev.belfry.templates.shell;

/**
 * Where a value stands in a script.
 *
 * @param at its index in the marked script
 */
record Place(int at, Quoting quoting) {
  /** What the shell makes of characters there. */
  enum Quoting {
    NONE,
    /** Unquoted, after the operator of {@code ${name…}}. */
    OPERAND,
    DOUBLE,
    SINGLE,
    /** As in {@code $'…'}. */
    ESCAPES,
    HEREDOC,
    /** A here-document with a quoted delimiter. */
    VERBATIM,
    COMMENT,
    /** Bash evaluates what a variable holds here, so only a number will do. */
    ARITHMETIC,
    /** A bound of {@code {1..5}}, which bash reads before it expands any variable. */
    RANGE
  }
}

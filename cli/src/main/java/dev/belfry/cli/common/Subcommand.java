package dev.belfry.cli.common;

/** One thing that {@code belfry} does. Its options are its fields. */
public interface Subcommand {
  /** Returns whether it succeeded. */
  boolean run(Terminal terminal, Settings settings);

  /** Options that are each valid, but do not go together. */
  final class WrongUsage extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public WrongUsage(String message) {
      super(message);
    }
  }
}

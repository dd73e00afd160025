package dev.belfry.templates.values;

import java.util.Locale;
import java.util.function.BooleanSupplier;

/**
 * Bounds the time and the memory of rendering. Work is paid for before it is done, so nothing large
 * is built only to be refused.
 */
public final class Budget {
  public static final int MAX_STEPS = 2_000_000;
  public static final int MAX_TEXT = 4_000_000;

  private static final int MAX_DEPTH = 100;
  private static final int CHARS_PER_STEP = 16;
  private static final int STEPS_BETWEEN_LOOKS = 4096;

  private final long steps;
  private final BooleanSupplier isStopped;
  private long spent;
  private long nextLook = STEPS_BETWEEN_LOOKS;

  public Budget(long steps, BooleanSupplier isStopped) {
    this.steps = steps;
    this.isStopped = isStopped;
  }

  /** As much as one attempt has, with nothing to stop it. */
  public Budget() {
    this(MAX_STEPS, () -> false);
  }

  public void spend(long count) {
    spent += Math.min(count, steps + 1);
    if (spent > steps) {
      throw tooManySteps(steps);
    }
    if (spent >= nextLook) {
      nextLook = spent + STEPS_BETWEEN_LOOKS;
      if (isStopped.getAsBoolean()) {
        throw Fault.limit("the attempt was stopped");
      }
    }
  }

  public static Fault tooManySteps(long steps) {
    return Fault.limit(String.format(Locale.ROOT, "it is over the limit of %,d steps", steps));
  }

  /** Pays for reading or making text of this length. */
  public void spendOnText(long length) {
    requireTextFits(length);
    spend(1 + Math.max(0, length) / CHARS_PER_STEP);
  }

  /** At worst, a search compares the part at every place in the text. */
  public void spendOnSearch(String text, String part) {
    spend(1 + (long) text.length() * (1 + part.length() / CHARS_PER_STEP) / CHARS_PER_STEP);
  }

  /** Pays for the text, and adds it. */
  public void append(StringBuilder to, String text) {
    requireTextFits((long) to.length() + text.length());
    spendOnText(text.length());
    to.append(text);
  }

  public static void requireTextFits(long length) {
    if (length > MAX_TEXT) {
      throw Fault.limit(
          String.format(Locale.ROOT, "the text is over the limit of %,d characters", MAX_TEXT));
    }
  }

  /** Pays for a visit to a value that lies this deep inside others. */
  public void visit(int depth) {
    if (depth > MAX_DEPTH) {
      throw Fault.limit("a value is nested deeper than the limit of " + MAX_DEPTH);
    }
    spend(1);
  }
}

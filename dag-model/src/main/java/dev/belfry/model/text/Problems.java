package dev.belfry.model.text;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers what is wrong with a document, so that all of it can be reported at once. */
public final class Problems {
  private static final int MAX_PROBLEMS = 100;
  private static final int MAX_MESSAGE_CHARS = 600;

  private final Set<Problem> found = new LinkedHashSet<>();
  private int errors;

  public void error(Node at, String message, @Nullable String hint) {
    add(new Problem(at.line(), at.column(), shortened(message), hint, false));
  }

  public void warn(Node at, String message, @Nullable String hint) {
    add(new Problem(at.line(), at.column(), shortened(message), hint, true));
  }

  public void add(Problem problem) {
    if (!problem.warning()) {
      errors++;
    }
    if (found.size() < MAX_PROBLEMS || (errors == 1 && !problem.warning())) {
      found.add(problem);
    }
  }

  public int errorCount() {
    return errors;
  }

  /** Whether further problems would be dropped, so that finding hints for them is wasted. */
  public boolean isFull() {
    return found.size() >= MAX_PROBLEMS;
  }

  public List<Problem> all() {
    return found.stream()
        .sorted(Comparator.comparingInt(Problem::line).thenComparingInt(Problem::column))
        .toList();
  }

  private static String shortened(String message) {
    return org.apache.commons.lang3.StringUtils.abbreviateMiddle(message, " … ", MAX_MESSAGE_CHARS);
  }
}

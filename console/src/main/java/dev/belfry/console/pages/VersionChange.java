package dev.belfry.console.pages;

import dev.belfry.model.text.Diff;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One version's text, and how it differs from another's.
 *
 * @param text null if it is no longer kept
 * @param whyNoDiff empty if there is a diff
 */
public record VersionChange(
    int version, @Nullable String text, int earlier, List<String> diff, String whyNoDiff) {
  /** The time that a diff takes grows with the square of this. */
  private static final int MAX_CHANGED_LINES = 2000;

  static VersionChange of(
      int version, @Nullable String text, int earlier, @Nullable String earlierText) {
    if (text == null || earlierText == null) {
      String why =
          text != null && earlier == 0
              ? "This is the first version."
              : "The text of version " + (text == null ? version : earlier) + " is no longer kept.";
      return new VersionChange(version, text, earlier, List.of(), why);
    }
    if (linesOnlyIn(text, earlierText) + linesOnlyIn(earlierText, text) > MAX_CHANGED_LINES) {
      return new VersionChange(
          version,
          text,
          earlier,
          List.of(),
          "Over " + Show.number(MAX_CHANGED_LINES) + " lines differ from version " + earlier + ".");
    }
    List<String> diff = Diff.between(earlierText, text);
    return new VersionChange(
        version,
        text,
        earlier,
        diff,
        diff.isEmpty() ? "Its text is that of version " + earlier + "." : "");
  }

  public static String toneOf(String line) {
    return line.startsWith("+")
        ? "added"
        : line.startsWith("-") ? "removed" : line.startsWith("@") ? "soft" : "same";
  }

  private static long linesOnlyIn(String text, String other) {
    Set<String> known = other.lines().collect(Collectors.toSet());
    return text.lines().filter(line -> !known.contains(line)).count();
  }
}

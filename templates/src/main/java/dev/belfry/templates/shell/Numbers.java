package dev.belfry.templates.shell;

import dev.belfry.templates.Piece;
import dev.belfry.templates.shell.Place.Quoting;
import dev.belfry.text.InvalidValue;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps values from where bash would evaluate them, unless they are whole numbers. */
final class Numbers {
  /**
   * Bash runs a command inside an array's subscript wherever it takes a variable for a number or a
   * name.
   */
  private static final Pattern SUBSCRIPT = Pattern.compile("\\w\\[");

  private static final Pattern COMMAND = Pattern.compile("\\$\\(|`|\\$\\{[ |]");
  private static final String COMPARISON = "-(eq|ne|lt|le|gt|ge)";
  private static final Pattern EVALUATES_VARIABLES =
      Pattern.compile(
          "\\(\\(|\\$\\[|\\$\\{!|\\s(-v|"
              + COMPARISON
              + ")\\s|\\b(let|unset)\\s|\\b(declare|typeset|local)\\s+-\\w*[in]|\\w\\[[^\\]@*]"
              + "|\\$\\{(\\w+(\\[[@*]])?|[@*]):(?![-=+?])");
  private static final Pattern COMPARED_OR_BRACKETS =
      Pattern.compile(
          "\\[\\[(?=\\s)|]]|\\x00(?=[\"']?\\s+"
              + COMPARISON
              + "\\s)|\\s"
              + COMPARISON
              + "\\s+[\"']?\\x00");

  private final BitSet compared = new BitSet();

  /** Finds what {@code [[ ]]} compares as numbers. */
  Numbers(String marked) {
    boolean isInside = false;
    for (Matcher found = COMPARED_OR_BRACKETS.matcher(marked); found.find(); ) {
      if (marked.charAt(found.end() - 1) != ShellScanner.VALUE) {
        isInside = found.group().equals("[[");
      } else if (isInside) {
        compared.set(found.end() - 1);
      }
    }
  }

  static void refuseHiddenCommands(String marked, List<Piece.Value> values) {
    if (values.stream().anyMatch(value -> holdsCommandInSubscript(value.text()))
        && EVALUATES_VARIABLES.matcher(marked).find()) {
      throw new InvalidValue(
          "a value looks like a command in an array's subscript, which this script's arithmetic could run");
    }
  }

  private static boolean holdsCommandInSubscript(String text) {
    Matcher subscript = SUBSCRIPT.matcher(text);
    return subscript.find() && COMMAND.matcher(text).find(subscript.end());
  }

  void require(Piece.Value value, Place place) {
    if (place.quoting() == Quoting.RANGE) {
      if (!value.text().matches("-?\\d+|[A-Za-z]")) {
        throw new InvalidValue(
            value
                + " is a bound of a range in braces, and "
                + value.quoted()
                + " is no whole number");
      }
    } else if ((place.quoting() == Quoting.ARITHMETIC || compared.get(place.at()))
        && !value.text().strip().matches("[-+]?\\d+")) {
      throw new InvalidValue(
          "the script does arithmetic on "
              + value
              + ", and "
              + value.quoted()
              + " is no whole number");
    }
  }
}

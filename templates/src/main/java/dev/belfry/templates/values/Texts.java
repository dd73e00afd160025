package dev.belfry.templates.values;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Python's view of text: it counts code points, and has its own idea of spaces, lines and case. */
public final class Texts {
  private static final Pattern LINE_BREAK =
      Pattern.compile("\r\n|[\n\r\\x0b\f\\x1c-\\x1e\\x85\\u2028\\u2029]");
  private static final int CAPITAL_SIGMA = 0x3a3;

  private Texts() {}

  public static boolean isSpace(int letter) {
    return Character.isWhitespace(letter) || Character.isSpaceChar(letter) || letter == 0x85;
  }

  /** What {@code \w} matches. */
  public static boolean isInWord(int letter) {
    return letter == '_' || Character.isLetter(letter) || isNumeric(letter);
  }

  public static boolean isNumeric(int letter) {
    int type = Character.getType(letter);
    return type == Character.DECIMAL_DIGIT_NUMBER
        || type == Character.LETTER_NUMBER
        || type == Character.OTHER_NUMBER;
  }

  public static boolean isCased(int letter) {
    return Character.isLowerCase(letter)
        || Character.isUpperCase(letter)
        || Character.isTitleCase(letter);
  }

  public static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** Up to this many characters from the start. */
  public static String head(String text, int count) {
    return text.substring(0, text.offsetByCodePoints(0, Math.min(count, length(text))));
  }

  public static String stripStart(String text, IntPredicate stripped) {
    int start = 0;
    while (start < text.length() && stripped.test(text.codePointAt(start))) {
      start = text.offsetByCodePoints(start, 1);
    }
    return text.substring(start);
  }

  public static String stripEnd(String text, IntPredicate stripped) {
    int end = text.length();
    while (end > 0 && stripped.test(text.codePointBefore(end))) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(0, end);
  }

  public static String strip(String text) {
    return stripEnd(stripStart(text, Texts::isSpace), Texts::isSpace);
  }

  /** The stretches between runs of separators. After {@code most} of them, the rest is one more. */
  public static List<String> words(String text, IntPredicate separator, int most, Budget budget) {
    List<String> words = new ArrayList<>();
    int start = -1;
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      boolean separates = separator.test(text.codePointAt(at));
      if (!separates && start < 0) {
        budget.spend(1);
        start = at;
        if (words.size() == most) {
          break;
        }
      } else if (separates && start >= 0) {
        words.add(text.substring(start, at));
        start = -1;
      }
    }
    if (start >= 0) {
      words.add(text.substring(start));
    }
    return words;
  }

  public static List<String> lines(String text, boolean keepEnds, Budget budget) {
    List<String> lines = new ArrayList<>();
    int start = 0;
    for (Matcher end = LINE_BREAK.matcher(text); end.find(); start = end.end()) {
      budget.spend(1);
      lines.add(text.substring(start, keepEnds ? end.end() : end.start()));
    }
    if (start < text.length()) {
      lines.add(text.substring(start));
    }
    return lines;
  }

  /** A letter at a time, since Java's own takes quadratic time over letters that grow, like ß. */
  public static String upper(String text) {
    var out = new StringBuilder();
    text.codePoints().forEach(letter -> out.append(upper(letter)));
    return out.toString();
  }

  private static String upper(int letter) {
    return Character.toString(letter).toUpperCase(Locale.ROOT);
  }

  public static String lower(String text) {
    return recase(text, at -> false);
  }

  /** Lower case, but title case at the places that the test picks. */
  public static String recase(String text, IntPredicate beginsWord) {
    var out = new StringBuilder();
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      int letter = text.codePointAt(at);
      if (beginsWord.test(at)) {
        String upper = upper(letter);
        out.append(
            length(upper) == 1 || Character.toTitleCase(letter) != letter
                ? Character.toString(Character.toTitleCase(letter))
                : upper.charAt(0) + upper.substring(1).toLowerCase(Locale.ROOT));
      } else if (letter == CAPITAL_SIGMA && endsWord(text, at)) {
        out.append('ς');
      } else {
        out.append(Character.toString(letter).toLowerCase(Locale.ROOT));
      }
    }
    return out.toString();
  }

  private static boolean endsWord(String text, int at) {
    int before = at;
    while (before > 0 && isIgnoredByCase(text.charAt(before - 1))) {
      before--;
    }
    int after = at + 1;
    while (after < text.length() && isIgnoredByCase(text.charAt(after))) {
      after++;
    }
    return before > 0
        && isCased(text.codePointBefore(before))
        && !(after < text.length() && isCased(text.codePointAt(after)));
  }

  private static boolean isIgnoredByCase(char letter) {
    return "'.:^`’".indexOf(letter) >= 0 || Character.getType(letter) == Character.NON_SPACING_MARK;
  }
}

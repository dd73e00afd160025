package dev.belfry.model.text;

import dev.belfry.model.Limits;
import dev.belfry.schemas.TopicNames;
import dev.belfry.text.InvalidValue;
import java.util.Locale;
import java.util.regex.Pattern;

/** Flags, numbers and names. */
public final class Scalars {
  /** Marks are there for the scripts that write their vowels with them. */
  private static final Pattern ID = Pattern.compile("[\\p{L}\\p{M}\\p{Nd}_.-]+");

  private Scalars() {}

  public static boolean flag(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw new InvalidValue("expected true or false, but found '" + text + "'");
    };
  }

  public static int number(String text, int least, int most) {
    if (text.strip().matches("[-+]?[0-9]{1,9}")) {
      int number = Integer.parseInt(text.strip());
      if (number >= least && number <= most) {
        return number;
      }
    }
    throw new InvalidValue(
        "expected a whole number from " + least + " to " + most + ", but found '" + text + "'");
  }

  /** A multiplier, so 1 or more. */
  public static double factor(String text) {
    if (text.strip().matches("[0-9]{1,4}(\\.[0-9]+)?") && Double.parseDouble(text) >= 1) {
      return Double.parseDouble(text);
    }
    throw new InvalidValue(
        "expected a number of at least 1, such as 1.5, but found '" + text + "'");
  }

  public static boolean isId(String text) {
    return text.codePointCount(0, text.length()) <= Limits.ID_LENGTH
        && ID.matcher(text).matches()
        && !text.equals(".")
        && !text.equals("..");
  }

  public static String id(String text) {
    if (isId(text)) {
      return text;
    }
    throw text.length() > Limits.ID_LENGTH
        ? new InvalidValue("the id is over the limit of " + Limits.ID_LENGTH + " characters")
        : new InvalidValue(
            "'" + text + "' is not an id",
            text.contains(",")
                ? "write a list in brackets, as in [a, b]"
                : "use letters, digits, '_', '-' and '.'");
  }

  /** A queue's or a listener's name becomes part of a topic's or a group's. */
  public static String kafkaName(String text) {
    return plainName(text, "cannot be part of a name in Kafka");
  }

  public static String source(String text) {
    return plainName(text, "cannot name a source");
  }

  private static String plainName(String text, String otherwise) {
    if (TopicNames.NAME_PART.matcher(text).matches()) {
      return text;
    }
    throw new InvalidValue(
        "'" + text + "' " + otherwise, "use up to 100 ASCII letters, digits, '_', '-' and '.'");
  }

  public static String label(String text) {
    if (text.length() > Limits.ID_LENGTH) {
      throw new InvalidValue("it is over the limit of " + Limits.ID_LENGTH + " characters");
    }
    return text;
  }
}

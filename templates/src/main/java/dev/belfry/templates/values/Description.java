package dev.belfry.templates.values;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** Names a value in an error. */
public final class Description {
  private static final int MAX_SHOWN = 60;
  private static final int MAX_STEPS = 1000;

  private Description() {}

  /** Its type and its start. */
  public static String of(Object value) {
    String type = typeOf(value);
    if (!type.startsWith("a ") && !type.equals("text")) {
      return type;
    }
    String name = "the " + type.replaceFirst("^a ", "") + " ";
    if (Values.isText(value)) {
      return name + "'" + StringUtils.abbreviate(Values.text(value), "…", MAX_SHOWN) + "'";
    }
    try {
      String text = new Printing(new Budget(MAX_STEPS, () -> false)).text(value);
      return name + StringUtils.abbreviate(text, "…", MAX_SHOWN);
    } catch (Fault tooLargeOrUnprintable) {
      return type;
    }
  }

  /** All that may be said of a secret, or of a sample. */
  public static String typeOf(Object value) {
    if (value instanceof Moment) {
      return "a time";
    }
    if (Values.isText(value)) {
      return "text";
    }
    if (value instanceof Number) {
      return "a number";
    }
    if (value instanceof List<?>) {
      return Sequence.isTuple(value)
          ? "a tuple"
          : Sequence.is(value, Sequence.Kind.VIEW)
              ? "a view of a mapping"
              : Sequence.isList(value) ? "a list" : "a range";
    }
    if (value instanceof Map<?, ?>) {
      return "a mapping";
    }
    if (value instanceof Duration) {
      return "a timedelta";
    }
    if (value instanceof Undefined undefined) {
      return undefined.name().isEmpty() ? "an item with no value" : undefined.name();
    }
    if (value instanceof Generator) {
      return "items that are not yet a list";
    }
    if (value instanceof Boolean) {
      return "true or false";
    }
    if (value instanceof Words || value instanceof Encoded) {
      return "the result of " + (value instanceof Words ? "words" : "path");
    }
    return value == None.NONE ? "null" : "something else";
  }
}

package dev.belfry.templates.values;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a value as one type, or says why not. A whole number is a {@link BigInteger}, and a decimal
 * a {@link Double} or, as a document wrote it, a {@link BigDecimal}.
 */
public final class Values {
  private Values() {}

  /** Takes in what a context, a list or a mapping holds. */
  public static Object of(@Nullable Object held) {
    if (held instanceof Integer || held instanceof Long) {
      return BigInteger.valueOf(((Number) held).longValue());
    }
    if (held instanceof Instant instant) {
      return new Moment(instant);
    }
    return held == null ? None.NONE : held;
  }

  public static boolean isText(Object value) {
    return value instanceof String
        || value instanceof Moment
        || (value instanceof Encoded encoded && encoded.encoding() != Encoding.PATH);
  }

  /** As in Python, true and false count as 1 and 0. */
  public static boolean isWhole(Object value) {
    return value instanceof BigInteger || value instanceof Boolean;
  }

  public static boolean isNumber(Object value) {
    return value instanceof Number || value instanceof Boolean;
  }

  public static boolean isIterable(Object value) {
    return isText(value)
        || value instanceof List<?>
        || value instanceof Map<?, ?>
        || value instanceof Generator;
  }

  public static String text(Object value) {
    if (!isText(value)) {
      throw Fault.expected("text", value);
    }
    if (value instanceof Moment moment) {
      return moment.instant().toString();
    }
    return value instanceof Encoded encoded ? encoded.text() : (String) value;
  }

  /** For an operation in which Jinja would treat escaped text in a way of its own. */
  public static String plainText(Object value) {
    if (Encoded.of(value).isMarkup()) {
      throw Fault.type("<> has already been escaped", value)
          .hint("join it with ~, or escape it last");
    }
    return text(value);
  }

  public static BigInteger whole(Object value) {
    if (value instanceof Boolean flag) {
      return flag ? BigInteger.ONE : BigInteger.ZERO;
    }
    if (value instanceof BigInteger number) {
      return number;
    }
    throw notA("whole number", value, "add | int");
  }

  /** A count or an index. One that is too large for an int stays too large for any use. */
  public static int count(Object value) {
    BigInteger number = whole(value);
    return number.bitLength() < Integer.SIZE - 1
        ? number.intValue()
        : number.signum() * (Integer.MAX_VALUE / 2);
  }

  public static double decimal(Object value) {
    if (isWhole(value)) {
      double number = whole(value).doubleValue();
      if (Double.isInfinite(number)) {
        throw Fault.value("<> is too large for a decimal", value);
      }
      return number;
    }
    if (value instanceof Number number) {
      return number.doubleValue();
    }
    throw notA("number", value, "add | int or | float");
  }

  private static Fault notA(String type, Object value, String hintForText) {
    Fault fault = Fault.expected("a " + type, value);
    return value instanceof String ? fault.hint(hintForText) : fault;
  }

  public static Map<?, ?> mapping(Object value) {
    if (value instanceof Map<?, ?> map) {
      return map;
    }
    throw Fault.expected("a mapping", value);
  }

  /** What a loop goes through: a list's items, a mapping's keys or text's characters. */
  public static List<Object> items(Object value, Budget budget) {
    if (value == Anything.ANY) {
      return List.of(value);
    }
    if (isText(value)) {
      String text = text(value);
      budget.spend(text.length());
      return text.codePoints().<Object>mapToObj(Character::toString).toList();
    }
    Collection<?> held =
        value instanceof Generator generator
            ? generator.take(Integer.MAX_VALUE)
            : value instanceof Map<?, ?> map
                ? map.keySet()
                : value instanceof List<?> list ? list : null;
    if (held == null) {
      throw Fault.expected("a list", value);
    }
    budget.spend(held.size());
    List<Object> items = new ArrayList<>(held.size());
    held.forEach(item -> items.add(of(item)));
    return items;
  }

  /** A mapping's keys and values, as tuples. */
  public static List<Object> pairs(Object value, Budget budget) {
    Map<?, ?> map = mapping(value);
    budget.spend(map.size());
    return map.entrySet().stream()
        .<Object>map(entry -> Sequence.tuple(Arrays.asList(entry.getKey(), entry.getValue())))
        .toList();
  }

  public static int length(Object value, Budget budget) {
    if (isText(value)) {
      String text = text(value);
      budget.spendOnText(text.length());
      return Texts.length(text);
    }
    if (value instanceof List<?> list) {
      return list.size();
    }
    if (value instanceof Map<?, ?> map) {
      return map.size();
    }
    throw Fault.expected("text, a list or a mapping", value);
  }

  public static boolean isTrue(Object value) {
    if (value == None.NONE || value == Undefined.NO_ELSE) {
      return false;
    }
    if (isNumber(value)) {
      return isWhole(value) ? whole(value).signum() != 0 : decimal(value) != 0;
    }
    if (isText(value)) {
      return !text(value).isEmpty();
    }
    if (value instanceof List<?> list) {
      return !list.isEmpty();
    }
    if (value instanceof Map<?, ?> map) {
      return !map.isEmpty();
    }
    if (value instanceof Duration span) {
      return !span.isZero();
    }
    // Jinja takes a generator for true even when it has no items, which nobody means.
    throw Fault.expected("something that is true or false", value);
  }
}

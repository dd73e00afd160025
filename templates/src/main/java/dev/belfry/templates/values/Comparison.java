package dev.belfry.templates.values;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Python's equality and order. */
public record Comparison(Budget budget) {
  public boolean equal(Object left, Object right) {
    return equal(left, right, 0);
  }

  private boolean equal(Object left, Object right, int depth) {
    budget.visit(depth);
    requireComparable(left);
    requireComparable(right);
    if (Values.isNumber(left) && Values.isNumber(right)) {
      return !isNan(left) && !isNan(right) && orderOfNumbers(left, right) == 0;
    }
    if (Values.isText(left) && Values.isText(right)) {
      budget.spendOnText(Values.text(left).length());
      return Values.text(left).equals(Values.text(right));
    }
    if (left instanceof List<?> first && right instanceof List<?> second) {
      return areAlike(left, right)
          && first.size() == second.size()
          && firstDifference(first, second, depth) == first.size();
    }
    if (left instanceof Map<?, ?> first && right instanceof Map<?, ?> second) {
      return first.size() == second.size()
          && first.entrySet().stream()
              .allMatch(
                  entry ->
                      keyIn(second, Values.of(entry.getKey()))
                          .map(key -> Values.of(second.get(key)))
                          .filter(other -> equal(Values.of(entry.getValue()), other, depth + 1))
                          .isPresent());
    }
    return left.equals(right);
  }

  /** Below, at or above zero. */
  public int order(Object left, Object right) {
    return order(left, right, 0);
  }

  private int order(Object left, Object right, int depth) {
    budget.visit(depth);
    if (Values.isNumber(left) && Values.isNumber(right)) {
      if (isNan(left) || isNan(right)) {
        throw Fault.value("<> and <> have no order", left, right);
      }
      return orderOfNumbers(left, right);
    }
    if (left instanceof Moment first && right instanceof Moment second) {
      return first.instant().compareTo(second.instant());
    }
    if (Values.isText(left) && Values.isText(right)) {
      return orderOfTexts(Values.text(left), Values.text(right));
    }
    if (left instanceof Duration first && right instanceof Duration second) {
      return first.compareTo(second);
    }
    if (left instanceof List<?> first
        && right instanceof List<?> second
        && areAlike(left, right)
        && (Sequence.isList(left) || Sequence.isTuple(left))) {
      int at = firstDifference(first, second, depth);
      return at < Math.min(first.size(), second.size())
          ? order(Values.of(first.get(at)), Values.of(second.get(at)), depth + 1)
          : first.size() - second.size();
    }
    Fault fault = Fault.type("cannot compare <> with <>", left, right);
    throw Values.isText(left) != Values.isText(right)
        ? fault.hint("to read text as a number, add | int or | float")
        : fault;
  }

  public boolean contains(Object container, Object item) {
    if (Values.isText(container)) {
      budget.spendOnSearch(Values.text(container), Values.text(item));
      return Values.text(container).contains(Values.text(item));
    }
    if (container instanceof Map<?, ?> map) {
      return keyIn(map, item).isPresent();
    }
    if (container instanceof Generator generator) {
      for (List<Object> next = generator.take(1); !next.isEmpty(); next = generator.take(1)) {
        if (equal(next.get(0), item)) {
          return true;
        }
      }
      return false;
    }
    return Values.items(container, budget).stream().anyMatch(other -> equal(other, item));
  }

  /** The mapping's own key that equals this one. */
  public Optional<Object> keyIn(Map<?, ?> map, Object key) {
    if (Values.isText(key)) {
      String text = Values.text(key);
      budget.spendOnText(text.length());
      return map.containsKey(text) ? Optional.of(text) : Optional.empty();
    }
    if (!Values.isNumber(key) && key != None.NONE) {
      throw Fault.expected("text or a number as a key", key);
    }
    return Values.items(map, budget).stream().filter(own -> equal(own, key)).findFirst();
  }

  /** Values that are equal have equal fingerprints. */
  public Object fingerprint(Object value) {
    return fingerprint(value, 0);
  }

  private Object fingerprint(Object value, int depth) {
    budget.visit(depth);
    if (Values.isText(value)) {
      budget.spendOnText(Values.text(value).length());
      return Values.text(value);
    }
    if (Values.isNumber(value)) {
      boolean fractional = !Values.isWhole(value) && Values.decimal(value) % 1 != 0;
      return fractional ? Values.decimal(value) : exactly(value).toBigInteger();
    }
    if (Sequence.isTuple(value)) {
      return Values.items(value, budget).stream()
          .map(item -> fingerprint(item, depth + 1))
          .toList();
    }
    if (value == None.NONE || value instanceof Duration) {
      return value;
    }
    throw Fault.expected("text, a number or a tuple", value);
  }

  private int firstDifference(List<?> first, List<?> second, int depth) {
    int at = 0;
    while (at < Math.min(first.size(), second.size())
        && equal(Values.of(first.get(at)), Values.of(second.get(at)), depth + 1)) {
      at++;
    }
    return at;
  }

  private static boolean areAlike(Object left, Object right) {
    return Sequence.isList(left) == Sequence.isList(right)
        && Sequence.isTuple(left) == Sequence.isTuple(right);
  }

  /** Python compares the first two by identity or as sets, which nobody expects. */
  private static void requireComparable(Object value) {
    if (Sequence.is(value, Sequence.Kind.VIEW)) {
      throw Fault.expected("a list", value).hint("add | list");
    }
    if (value instanceof Generator
        || value instanceof Undefined
        || value instanceof Words
        || Encoded.is(value, Encoding.PATH)) {
      throw Fault.expected("something to compare", value);
    }
  }

  /** By code point, where Java goes by UTF-16 unit. */
  private int orderOfTexts(String left, String right) {
    int shorter = Math.min(left.length(), right.length());
    budget.spendOnText(shorter);
    for (int at = 0; at < shorter; at++) {
      if (left.charAt(at) != right.charAt(at)) {
        return left.codePointAt(at) - right.codePointAt(at);
      }
    }
    return left.length() - right.length();
  }

  private int orderOfNumbers(Object left, Object right) {
    if (Values.isWhole(left) && Values.isWhole(right)) {
      budget.spendOnText(Values.whole(left).bitLength() / Byte.SIZE);
      return Values.whole(left).compareTo(Values.whole(right));
    }
    int infinite = Integer.compare(infinity(left), infinity(right));
    if (infinite != 0 || infinity(left) != 0) {
      return infinite;
    }
    if (Values.isWhole(left) == Values.isWhole(right)) {
      // Adding zero makes -0.0 equal 0.0.
      return Double.compare(Values.decimal(left) + 0.0, Values.decimal(right) + 0.0);
    }
    budget.spendOnText(exactly(left).precision() + (long) exactly(right).precision());
    return exactly(left).compareTo(exactly(right));
  }

  private static int infinity(Object number) {
    return Values.isWhole(number) || !Double.isInfinite(Values.decimal(number))
        ? 0
        : (int) Math.signum(Values.decimal(number));
  }

  private static BigDecimal exactly(Object number) {
    return Values.isWhole(number)
        ? new BigDecimal(Values.whole(number))
        : new BigDecimal(Values.decimal(number));
  }

  private static boolean isNan(Object number) {
    return number instanceof Double decimal && decimal.isNaN();
  }
}

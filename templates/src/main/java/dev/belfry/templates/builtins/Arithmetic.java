package dev.belfry.templates.builtins;

import dev.belfry.templates.format.PercentFormat;
import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Moment;
import dev.belfry.templates.values.Sequence;
import dev.belfry.templates.values.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Python's arithmetic, on numbers and on whatever else it is defined for. */
record Arithmetic(Budget budget) {
  /** About 19,700 digits. */
  private static final int MAX_BITS = 65_536;

  /** Far more digits than a decimal has, so that rounding twice changes nothing. */
  private static final MathContext WIDE = new MathContext(120);

  private static final int MAX_EXACT_POWER = 1100;

  Object apply(String symbol, Object left, Object right) {
    if (Values.isWhole(left) && Values.isWhole(right)) {
      return wholes(symbol, left, right);
    }
    if (Values.isNumber(left) && Values.isNumber(right)) {
      return decimals(symbol, left, right);
    }
    if (symbol.equals("%") && Values.isText(left)) {
      return PercentFormat.apply(left, right, budget);
    }
    return TimeFunctions.arithmetic(symbol, left, right)
        .or(() -> sequences(symbol, left, right))
        .orElseThrow(() -> mismatch(symbol, left, right));
  }

  static Object negate(Object value, Budget budget) {
    if (value instanceof Duration span) {
      return span.negated();
    }
    return Values.isWhole(value)
        ? new Arithmetic(budget).apply("-", BigInteger.ZERO, value)
        : (Object) (-Values.decimal(value));
  }

  static Object plus(Object value) {
    return Values.isWhole(value) ? Values.whole(value) : (Object) Values.decimal(value);
  }

  private Object wholes(String symbol, Object leftValue, Object rightValue) {
    BigInteger left = Values.whole(leftValue);
    BigInteger right = Values.whole(rightValue);
    spendOnBits(left.bitLength() + (long) right.bitLength());
    return switch (symbol) {
      case "+" -> left.add(right);
      case "-" -> left.subtract(right);
      case "*" -> left.multiply(right);
      case "**" ->
          right.signum() < 0 ? decimals(symbol, leftValue, rightValue) : power(left, right);
      default -> divide(symbol, left, right, rightValue);
    };
  }

  private Object divide(String symbol, BigInteger left, BigInteger right, Object divisor) {
    requireNonZero(divisor);
    if (symbol.equals("/")) {
      if (Math.max(left.bitLength(), right.bitLength()) <= 53) {
        return left.doubleValue() / right.doubleValue();
      }
      budget.spend(WIDE.getPrecision());
      return finite(new BigDecimal(left).divide(new BigDecimal(right), WIDE).doubleValue(), left);
    }
    BigInteger[] result = left.divideAndRemainder(right);
    // Python rounds down, where Java rounds towards zero.
    boolean adjusts = result[1].signum() * right.signum() < 0;
    if (symbol.equals("%")) {
      return adjusts ? result[1].add(right) : result[1];
    }
    return adjusts ? result[0].subtract(BigInteger.ONE) : result[0];
  }

  private BigInteger power(BigInteger base, BigInteger exponent) {
    if (base.abs().bitLength() <= 1) {
      return exponent.signum() == 0 ? BigInteger.ONE : exponent.testBit(0) ? base : base.abs();
    }
    spendOnBits((base.abs().bitLength() - 1L) * Values.count(exponent));
    return base.pow(exponent.intValue());
  }

  private void spendOnBits(long bits) {
    if (bits > MAX_BITS) {
      throw Fault.limit("a number is over the limit of 19,000 digits");
    }
    long words = bits / Long.SIZE;
    budget.spend(words + words * words / 256);
  }

  private Object decimals(String symbol, Object leftValue, Object rightValue) {
    double left = Values.decimal(leftValue);
    double right = Values.decimal(rightValue);
    return switch (symbol) {
      case "+" -> left + right;
      case "-" -> left - right;
      case "*" -> left * right;
      case "**" -> power(left, right, leftValue, rightValue);
      default -> {
        requireNonZero(rightValue);
        yield symbol.equals("/") ? left / right : floorDivide(left, right, symbol.equals("%"));
      }
    };
  }

  /** The remainder has the divisor's sign, and the quotient agrees with it. */
  private static double floorDivide(double left, double right, boolean givesRemainder) {
    double remainder = left % right;
    double quotient = (left - remainder) / right;
    if (remainder != 0 && (remainder < 0) != (right < 0)) {
      remainder += right;
      quotient -= 1;
    }
    if (givesRemainder) {
      return remainder == 0 ? Math.copySign(0, right) : remainder;
    }
    double floor = Math.floor(quotient);
    return quotient == 0
        ? Math.copySign(0, left / right)
        : quotient - floor > 0.5 ? floor + 1 : floor;
  }

  /** Java's own may differ from C's in the last bit, so the usual cases are worked out exactly. */
  private double power(double base, double exponent, Object baseValue, Object exponentValue) {
    if (!Double.isFinite(base) || !Double.isFinite(exponent)) {
      return base == 1 ? 1 : Math.pow(base, exponent);
    }
    if ((base == 0 && exponent < 0) || (base < 0 && exponent % 1 != 0)) {
      throw Fault.value("<> to the power of <> is no number", baseValue, exponentValue);
    }
    double result = exponent == 0.5 ? Math.sqrt(base + 0.0) : Math.pow(base, exponent);
    if (exponent % 1 == 0 && Math.abs(exponent) <= MAX_EXACT_POWER && result != 0) {
      budget.spend(WIDE.getPrecision());
      result = new BigDecimal(base).pow((int) exponent, WIDE).doubleValue();
    }
    return finite(result, baseValue, exponentValue);
  }

  private static double finite(double result, Object... operands) {
    if (Double.isInfinite(result)) {
      throw Fault.value("the result is too large for a decimal", operands);
    }
    return result;
  }

  private static void requireNonZero(Object divisor) {
    if (!Values.isTrue(divisor)) {
      throw Fault.value("cannot divide by zero", divisor);
    }
  }

  private Optional<Object> sequences(String symbol, Object left, Object right) {
    if (symbol.equals("+") && Values.isText(left) && Values.isText(right)) {
      budget.spendOnText((long) Values.text(left).length() + Values.text(right).length());
      return Optional.of(Values.plainText(left) + Values.plainText(right));
    }
    if (symbol.equals("+")
        && ((Sequence.isList(left) && Sequence.isList(right))
            || (Sequence.isTuple(left) && Sequence.isTuple(right)))) {
      List<Object> items = Values.items(left, budget);
      items.addAll(Values.items(right, budget));
      return Optional.of(Sequence.like(left, items));
    }
    if (symbol.equals("*") && (Values.isWhole(left) || Values.isWhole(right))) {
      return Values.isWhole(right) ? repeat(left, right) : repeat(right, left);
    }
    return Optional.empty();
  }

  private Optional<Object> repeat(Object value, Object times) {
    int count = Math.max(0, Values.count(times));
    if (Values.isText(value) && !(value instanceof Moment)) {
      budget.spendOnText((long) Values.text(value).length() * count);
      return Optional.of(Values.plainText(value).repeat(count));
    }
    if (!Sequence.isList(value) && !Sequence.isTuple(value)) {
      return Optional.empty();
    }
    List<Object> items = Values.items(value, budget);
    budget.spend((items.size() + 1L) * count);
    return Optional.of(
        Sequence.like(
            value, Collections.nCopies(count, items).stream().flatMap(List::stream).toList()));
  }

  private static Fault mismatch(String symbol, Object left, Object right) {
    Fault fault = Fault.type("'" + symbol + "' cannot take <> and <>", left, right);
    if (left instanceof Moment && Values.isNumber(right)) {
      return fault.hint("write macros.timedelta(days=1) for a length of time");
    }
    return Values.isText(left) || Values.isText(right)
        ? fault.hint("to read text as a number, add | int or | float; to join text, use ~")
        : fault;
  }
}

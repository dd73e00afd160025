package dev.belfry.templates.values;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A value as text. True, false, null, lists and mappings are spelt Belfry's way, and all else
 * Python's.
 */
public record Printing(Budget budget) {
  private static final int MAX_PLAIN_SCALE = 100;

  public String text(Object value) {
    if (Values.isText(value)) {
      return Values.text(value);
    }
    if (value == None.NONE || value == Undefined.NO_ELSE) {
      return "";
    }
    if (value instanceof List<?> || value instanceof Map<?, ?>) {
      return new JsonText(this, JsonText.Style.COMPACT, null).write(value);
    }
    if (value instanceof BigInteger number) {
      // The time that this takes grows with the square of the digits.
      long words = number.bitLength() / Long.SIZE;
      budget.spend(words * words / 32);
      return number.toString();
    }
    // A decimal keeps the digits that its document gave it, so that version 1.10 is not 1.1.
    if (value instanceof BigDecimal number && Math.abs((long) number.scale()) <= MAX_PLAIN_SCALE) {
      return number.toPlainString();
    }
    if (value instanceof Number number) {
      return decimal(number.doubleValue());
    }
    if (value instanceof Duration span) {
      return span(span);
    }
    if (value instanceof Boolean || value instanceof Anything) {
      return value.toString();
    }
    throw Fault.expected("something to print", value);
  }

  /** The fewest digits that read back as the same number. */
  public static String decimal(double number) {
    if (!Double.isFinite(number)) {
      return Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
    }
    // Java 17's own method sometimes gives a digit too many.
    BigDecimal digits =
        new BigDecimal(NumberOutput.toString(Math.abs(number), true)).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    String sign = Math.copySign(1.0, number) < 0 ? "-" : "";
    return exponent < -4 || exponent >= 16
        ? sign + digits.movePointLeft(exponent).toPlainString() + exponent(exponent)
        : sign + digits.toPlainString() + (digits.scale() > 0 ? "" : ".0");
  }

  public static String exponent(int power) {
    return (power < 0 ? "e-" : "e+") + (Math.abs(power) < 10 ? "0" : "") + Math.abs(power);
  }

  private static String span(Duration span) {
    long days = Math.floorDiv(span.toSeconds(), Duration.ofDays(1).toSeconds());
    Duration rest = span.minusDays(days);
    return (days == 0 ? "" : days + (Math.abs(days) == 1 ? " day, " : " days, "))
        + String.format(
            Locale.ROOT, "%d:%02d:%02d", rest.toHours(), rest.toMinutesPart(), rest.toSecondsPart())
        + (rest.toNanosPart() == 0
            ? ""
            : String.format(Locale.ROOT, ".%06d", rest.toNanosPart() / 1000));
  }
}

package dev.belfry.templates.format;

import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Texts;
import dev.belfry.templates.values.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Reads numbers as Python's {@code int} and {@code float} do. */
public final class Numerals {
  /** Python's limit too. Reading digits takes time that grows with their square. */
  private static final int MAX_DIGITS = 4300;

  private static final Pattern LOOSE_UNDERSCORE = Pattern.compile("(?<![0-9])_|_(?![0-9])");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?+(\\d++\\.?+\\d*+|\\.\\d++)(e[-+]?+\\d++)?+");
  private static final Pattern WHOLE = Pattern.compile("([-+]?+)([0-9a-z_]++)");
  private static final Map<String, Integer> PREFIXES = Map.of("0b", 2, "0o", 8, "0x", 16);

  private Numerals() {}

  /** With base 0, a prefix such as {@code 0x} decides. */
  public static Optional<BigInteger> whole(String text, int base) {
    Matcher match = WHOLE.matcher(normalized(text));
    if (!match.matches() || base < 0 || base == 1 || base > Character.MAX_RADIX) {
      return Optional.empty();
    }
    String digits = match.group(2);
    int radix = base == 0 ? 10 : base;
    Integer prefixed = PREFIXES.get(StringUtils.left(digits, 2));
    if (prefixed != null && (base == 0 || base == prefixed)) {
      radix = prefixed;
      digits = digits.substring(digits.startsWith("_", 2) ? 3 : 2);
    }
    try {
      return digits.startsWith("_") || digits.endsWith("_") || digits.contains("__")
          ? Optional.empty()
          : Optional.of(new BigInteger(match.group(1) + digits.replace("_", ""), radix));
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  public static Optional<Double> decimal(String text) {
    String plain = normalized(text);
    if (plain.matches("[-+]?(inf|infinity|nan)")) {
      return Optional.of(
          plain.endsWith("nan")
              ? Double.NaN
              : plain.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
    }
    String digits = plain.replace("_", "");
    return !LOOSE_UNDERSCORE.matcher(plain).find() && DECIMAL.matcher(digits).matches()
        ? Optional.of(Double.parseDouble(digits))
        : Optional.empty();
  }

  /** A number without its fraction. */
  public static BigInteger truncated(Object number) {
    if (Values.isWhole(number)) {
      return Values.whole(number);
    }
    if (!Double.isFinite(Values.decimal(number))) {
      throw Fault.value("<> has no whole part", number);
    }
    return new BigDecimal(Values.decimal(number)).toBigInteger();
  }

  /** In lower case, with the digits of any script as ASCII. Text that is too long becomes empty. */
  private static String normalized(String text) {
    String stripped = Texts.strip(text);
    var out = new StringBuilder();
    if (stripped.length() <= MAX_DIGITS) {
      stripped
          .codePoints()
          .map(letter -> Character.isDigit(letter) ? '0' + Character.digit(letter, 10) : letter)
          .forEach(out::appendCodePoint);
    }
    return out.toString().toLowerCase(Locale.ROOT);
  }
}

package dev.belfry.templates.format;

import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Printing;
import dev.belfry.templates.values.Texts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import org.apache.commons.lang3.StringUtils;

/**
 * How to write one value, as {@code format} and {@code %} both describe it.
 *
 * @param align one of {@code < > ^ =}, or {@link #UNSET}
 * @param precision negative if none is given
 */
record FormatSpec(
    String fill,
    char align,
    char sign,
    boolean alternate,
    int width,
    char grouping,
    int precision,
    char type) {
  static final char UNSET = '\0';

  private static final int DEFAULT_PRECISION = 6;

  String text(String text, Budget budget) {
    return pad("", precision < 0 ? text : Texts.head(text, precision), '<', budget);
  }

  /** With {@code %}, a precision is the least number of digits. */
  String whole(BigInteger number, Budget budget) {
    int radix =
        switch (type) {
          case 'b' -> 2;
          case 'o' -> 8;
          case 'x', 'X' -> 16;
          default -> 10;
        };
    budget.spendOnText(Math.max(precision, (long) number.bitLength() * number.bitLength() / 4096));
    String digits = StringUtils.leftPad(number.abs().toString(radix), precision, '0');
    return number(
        number.signum() < 0,
        alternate && radix != 10 ? "0" + type : "",
        digits,
        "",
        radix == 10 ? 3 : 4,
        budget);
  }

  String decimal(double number, Budget budget) {
    // Rounding to this many places takes time that grows faster than they do.
    budget.spend((long) precision * precision / 256);
    double size = Math.abs(type == '%' ? number * 100 : number);
    String text = Double.isFinite(size) ? digits(size) : Printing.decimal(size);
    String fraction = Texts.stripStart(text, Character::isDigit);
    return number(
        !Double.isNaN(number) && Math.copySign(1.0, number) < 0,
        "",
        text.substring(0, text.length() - fraction.length()),
        fraction + (type == '%' ? "%" : ""),
        3,
        budget);
  }

  private String digits(double size) {
    var exact = new BigDecimal(size);
    int places = precision < 0 ? DEFAULT_PRECISION : precision;
    return switch (Character.toLowerCase(type)) {
      case 'f', '%' -> fixed(exact, places);
      case 'e' -> scientific(exact, places, false);
      default ->
          type == UNSET && precision < 0
              ? Printing.decimal(size).replaceFirst("^(\\d)e", alternate ? "$1.e" : "$0")
              : general(exact, Math.max(1, places));
    };
  }

  private String general(BigDecimal exact, int significant) {
    int exponent = exponentOf(exact, significant);
    if (exponent < -4 || exponent >= significant - (type == UNSET ? 1 : 0)) {
      return scientific(exact, significant - 1, !alternate);
    }
    String text = fixed(exact, significant - 1 - exponent);
    String shortest = alternate ? text : withoutTrailingZeros(text);
    return type == UNSET && !shortest.contains(".") ? shortest + ".0" : shortest;
  }

  private String scientific(BigDecimal exact, int places, boolean trimmed) {
    int exponent = exponentOf(exact, places + 1);
    String digits = fixed(exact.scaleByPowerOfTen(-exponent), places);
    return (trimmed ? withoutTrailingZeros(digits) : digits) + Printing.exponent(exponent);
  }

  private String fixed(BigDecimal exact, int places) {
    return exact.setScale(places, RoundingMode.HALF_EVEN).toPlainString()
        + (alternate && places == 0 ? "." : "");
  }

  private static int exponentOf(BigDecimal exact, int significant) {
    BigDecimal rounded = exact.round(new MathContext(significant, RoundingMode.HALF_EVEN));
    return rounded.precision() - rounded.scale() - 1;
  }

  private static String withoutTrailingZeros(String digits) {
    return digits.contains(".")
        ? StringUtils.stripEnd(StringUtils.stripEnd(digits, "0"), ".")
        : digits;
  }

  private String number(
      boolean negative, String base, String digits, String rest, int groupSize, Budget budget) {
    budget.spendOnText(width);
    String lead = (negative ? "-" : sign == '+' || sign == ' ' ? String.valueOf(sign) : "") + base;
    boolean padsWithDigits = fill.equals("0") && align == '=';
    String body =
        grouping == UNSET || digits.isEmpty()
            ? digits
            : grouped(
                digits, groupSize, padsWithDigits ? width - lead.length() - rest.length() : 0);
    return pad(
        lead, Character.isUpperCase(type) ? Texts.upper(body + rest) : body + rest, '>', budget);
  }

  /** Zeros that pad a number are grouped with it. */
  private String grouped(String digits, int size, int least) {
    var reversed = new StringBuilder();
    for (int done = 0; done < digits.length() || reversed.length() < least; done++) {
      if (done > 0 && done % size == 0) {
        reversed.append(grouping);
      }
      reversed.append(done < digits.length() ? digits.charAt(digits.length() - 1 - done) : '0');
    }
    return reversed.reverse().toString();
  }

  private String pad(String lead, String body, char defaultAlign, Budget budget) {
    budget.spendOnText(width);
    int room = Math.max(0, width - lead.length() - Texts.length(body));
    return switch (align == UNSET ? defaultAlign : align) {
      case '<' -> lead + body + fill.repeat(room);
      case '^' -> fill.repeat(room / 2) + lead + body + fill.repeat(room - room / 2);
      case '=' -> lead + fill.repeat(room) + body;
      default -> fill.repeat(room) + lead + body;
    };
  }

  /** A width or a precision. One of many digits stays too large for any budget. */
  static int size(String digits) {
    return digits.length() > 9
        ? Integer.MAX_VALUE
        : digits.isEmpty() ? 0 : Integer.parseInt(digits);
  }
}

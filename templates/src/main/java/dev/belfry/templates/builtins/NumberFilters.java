package dev.belfry.templates.builtins;

import dev.belfry.templates.format.Numerals;
import dev.belfry.templates.format.PercentFormat;
import dev.belfry.templates.values.Anything;
import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Texts;
import dev.belfry.templates.values.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;

/**
 * Filters that give numbers, or true and false. Text that they cannot read is an error, never 0.
 */
final class NumberFilters {
  /** Beyond these, rounding a decimal changes nothing or leaves nothing. */
  private static final int MAX_PLACES = 400;

  static final List<Builtin> ALL =
      List.of(
          Builtin.of("int(default?, base?)", NumberFilters::toWhole),
          Builtin.of("float(default?)", NumberFilters::toDecimal),
          Builtin.of("bool", NumberFilters::toFlag),
          Builtin.of("abs", NumberFilters::absolute),
          Builtin.of("round(precision?, method?)", NumberFilters::round),
          Builtin.of("filesizeformat(binary?)", NumberFilters::fileSize));

  private NumberFilters() {}

  private static Object toWhole(Call call) {
    int base = call.count("base", 10);
    Optional<Object> number =
        Values.isText(call.subject())
            ? Numerals.whole(call.text(), base).map(Object.class::cast).or(() -> read(call))
            : read(call);
    return number
        .filter(found -> Values.isWhole(found) || Double.isFinite(Values.decimal(found)))
        .<Object>map(Numerals::truncated)
        .orElseGet(() -> fallback(call));
  }

  private static Object toDecimal(Call call) {
    return read(call).<Object>map(Values::decimal).orElseGet(() -> fallback(call));
  }

  private static Optional<Object> read(Call call) {
    if (Values.isText(call.subject())) {
      return Numerals.decimal(call.text()).map(Object.class::cast);
    }
    return call.subject() == Anything.ANY
        ? Optional.of(BigInteger.ONE)
        : Optional.of(call.subject()).filter(Values::isNumber);
  }

  private static Object fallback(Call call) {
    return call.given("default")
        .orElseThrow(
            () ->
                notANumber(call.subject())
                    .hint("to allow for that, give a default: " + call.builtin().name() + "(0)"));
  }

  private static Fault notANumber(Object value) {
    return Values.isText(value) || Values.isNumber(value)
        ? Fault.value("cannot read <> as a number", value)
        : Fault.type("cannot read <> as a number", value);
  }

  private static Object toFlag(Call call) {
    if (!Values.isText(call.subject())) {
      return Values.isTrue(call.subject());
    }
    return switch (Texts.lower(Texts.strip(call.text()))) {
      case "true", "yes", "on", "1" -> true;
      case "false", "no", "off", "0" -> false;
      default -> throw Fault.value("cannot read <> as true or false", call.subject());
    };
  }

  private static Object absolute(Call call) {
    if (call.subject() instanceof Duration span) {
      return span.abs();
    }
    call.budget()
        .spend(
            Values.isWhole(call.subject())
                ? Values.whole(call.subject()).bitLength() / Long.SIZE
                : 0);
    return Values.isWhole(call.subject())
        ? Values.whole(call.subject()).abs()
        : (Object) Math.abs(Values.decimal(call.subject()));
  }

  private static Object round(Call call) {
    Object number = Arithmetic.plus(call.subject());
    Object precision = call.given("precision").orElse(BigInteger.ZERO);
    Object method = call.given("method").orElse("common");
    return switch (Values.text(method)) {
      case "common" -> nearest(number, Values.count(precision), call.budget());
      case "ceil" -> towards(Math::ceil, number, precision, call.budget());
      case "floor" -> towards(Math::floor, number, precision, call.budget());
      default -> throw Fault.value("expected common, ceil or floor, but found <>", method);
    };
  }

  /** A half goes to the even neighbour. */
  private static Object nearest(Object number, int places, Budget budget) {
    if (number instanceof BigInteger whole) {
      budget.spend(whole.bitLength());
      return places >= 0
          ? whole
          : new BigDecimal(whole)
              .setScale(Math.max(places, -whole.bitLength() - 1), RoundingMode.HALF_EVEN)
              .toBigInteger();
    }
    double decimal = Values.decimal(number);
    if (!Double.isFinite(decimal) || places > MAX_PLACES) {
      return decimal;
    }
    budget.spend(Byte.SIZE);
    BigDecimal rounded =
        new BigDecimal(decimal).setScale(Math.max(places, -MAX_PLACES), RoundingMode.HALF_EVEN);
    return Math.copySign(rounded.doubleValue(), decimal);
  }

  /** Jinja scales in decimals, so its error in the last place is part of the answer. */
  private static Object towards(
      DoubleUnaryOperator direction, Object number, Object precision, Budget budget) {
    var arithmetic = new Arithmetic(budget);
    Object scale = arithmetic.apply("**", BigInteger.TEN, precision);
    Object scaled = arithmetic.apply("*", number, scale);
    return arithmetic.apply(
        "/",
        Numerals.truncated(
            scaled instanceof Double decimal ? direction.applyAsDouble(decimal) : scaled),
        scale);
  }

  private static String fileSize(Call call) {
    Object bytes = Values.decimal(read(call).orElseThrow(() -> notANumber(call.subject())));
    boolean binary = call.flag("binary", false);
    BigInteger base = BigInteger.valueOf(binary ? 1024 : 1000);
    if (call.comparison().order(bytes, base) < 0) {
      return Numerals.truncated(bytes) + (Values.decimal(bytes) == 1 ? " Byte" : " Bytes");
    }
    String prefixes = binary ? "KMGTPEZY" : "kMGTPEZY";
    int index = 0;
    while (index < prefixes.length() - 1
        && call.comparison().order(bytes, base.pow(index + 2)) >= 0) {
      index++;
    }
    double size = base.doubleValue() * Values.decimal(bytes) / base.pow(index + 2).doubleValue();
    return PercentFormat.apply("%.1f ", size, call.budget())
        + prefixes.charAt(index)
        + (binary ? "iB" : "B");
  }
}

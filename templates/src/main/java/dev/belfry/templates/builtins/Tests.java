package dev.belfry.templates.builtins;

import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.None;
import dev.belfry.templates.values.Undefined;
import dev.belfry.templates.values.Values;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What can follow {@code is}, or be named in {@code select}. */
final class Tests {
  private static final Map<String, List<String>> COMPARISONS =
      Map.of(
          "==", List.of("==", "eq", "equalto"),
          "!=", List.of("!=", "ne"),
          "<", List.of("<", "lt", "lessthan"),
          "<=", List.of("<=", "le"),
          ">", List.of(">", "gt", "greaterthan"),
          ">=", List.of(">=", "ge"),
          "in", List.of("in"));

  private static final List<Builtin> OTHERS =
      List.of(
          test("defined", value -> !(value instanceof Undefined)),
          test("undefined", Undefined.class::isInstance),
          test("none", value -> value == None.NONE),
          test("boolean", Boolean.class::isInstance),
          test("true", Boolean.TRUE::equals),
          test("false", Boolean.FALSE::equals),
          test("integer", BigInteger.class::isInstance),
          test("float", value -> Values.isNumber(value) && !Values.isWhole(value)),
          test("number", Values::isNumber),
          test("string", Values::isText),
          test("mapping", Map.class::isInstance),
          test("iterable", Values::isIterable),
          test("sequence", value -> Subscripts.hasIndexes(value) || value instanceof Map<?, ?>),
          Builtin.of("lower", call -> TextMethods.hasOnlyCase(call.text(), Character::isLowerCase)),
          Builtin.of("upper", call -> TextMethods.hasOnlyCase(call.text(), Character::isUpperCase)),
          Builtin.of("filter", call -> Builtins.isFilter(call.text())),
          Builtin.of("test", call -> Builtins.isTest(call.text())),
          Builtin.of("even", call -> leaves(call, BigInteger.TWO, BigInteger.ZERO)),
          Builtin.of("odd", call -> leaves(call, BigInteger.TWO, BigInteger.ONE)),
          Builtin.of(
              "divisibleby(num)", call -> leaves(call, call.argument("num"), BigInteger.ZERO)),
          Builtin.of("sameas(other)", Tests::isSame));

  static final List<Builtin> ALL =
      Stream.concat(
              OTHERS.stream(),
              COMPARISONS.entrySet().stream()
                  .flatMap(
                      names -> names.getValue().stream().map(comparison(names.getKey())::named)))
          .toList();

  private Tests() {}

  private static Builtin test(String name, Predicate<Object> test) {
    return Builtin.of(
        name,
        call -> {
          if (call.subject() == Undefined.NO_ELSE && !name.endsWith("defined")) {
            throw Fault.expected("a value", call.subject());
          }
          return test.test(call.subject());
        });
  }

  private static Builtin comparison(String symbol) {
    return Builtin.of(
        "comparison(other)",
        call -> Operators.holds(symbol, call.subject(), call.argument("other"), call.comparison()));
  }

  private static boolean leaves(Call call, Object divisor, BigInteger remainder) {
    return call.comparison()
        .equal(
            new Arithmetic(call.budget()).apply("%", Arithmetic.plus(call.subject()), divisor),
            remainder);
  }

  /** Whether other values are the same object is an accident of Python's. */
  private static boolean isSame(Call call) {
    Object other = call.argument("other");
    if (other != None.NONE && !(other instanceof Boolean)) {
      throw Fault.expected("true, false or none", other).hint("compare other values with ==");
    }
    return other.equals(call.subject());
  }
}

package dev.belfry.templates.builtins;

import dev.belfry.templates.values.Comparison;
import dev.belfry.templates.values.Sequence;
import dev.belfry.templates.values.Values;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The operators that need all their operands, which is all but {@code and}, {@code or} and {@code
 * if}.
 */
public final class Operators {
  public static final Builtin NOT = Builtin.of("not", call -> !Values.isTrue(call.subject()));
  public static final Builtin NEGATE =
      Builtin.of("negate", call -> Arithmetic.negate(call.subject(), call.budget()));
  public static final Builtin PLUS = Builtin.of("plus", call -> Arithmetic.plus(call.subject()));
  public static final Builtin CONCAT =
      Builtin.of(
          "~(*)",
          call ->
              call.join(
                  "",
                  Stream.concat(Stream.of(call.subject()), call.rest().stream())
                      .map(call::print)
                      .toList()));
  public static final Builtin LIST = Builtin.of("list(*)", Call::rest);
  public static final Builtin TUPLE = Builtin.of("tuple(*)", call -> Sequence.tuple(call.rest()));
  public static final Builtin MAPPING = Builtin.of("mapping(*)", Operators::mapping);

  private Operators() {}

  public static Builtin arithmetic(String symbol) {
    return new Builtin(
        symbol,
        List.of("other"),
        1,
        false,
        call ->
            new Arithmetic(call.budget()).apply(symbol, call.subject(), call.argument("other")));
  }

  /** As in {@code 1 < n <= 10}, each symbol stands between two operands. */
  public static Builtin comparison(List<String> symbols) {
    return new Builtin(
        String.join(" ", symbols),
        List.of(),
        0,
        true,
        call -> {
          Object left = call.subject();
          for (int index = 0; index < symbols.size(); index++) {
            Object right = call.rest().get(index);
            if (!holds(symbols.get(index), left, right, call.comparison())) {
              return false;
            }
            left = right;
          }
          return true;
        });
  }

  static boolean holds(String symbol, Object left, Object right, Comparison comparison) {
    return switch (symbol) {
      case "==" -> comparison.equal(left, right);
      case "!=" -> !comparison.equal(left, right);
      case "<" -> comparison.order(left, right) < 0;
      case "<=" -> comparison.order(left, right) <= 0;
      case ">" -> comparison.order(left, right) > 0;
      case ">=" -> comparison.order(left, right) >= 0;
      case "in" -> comparison.contains(right, left);
      case "not in" -> !comparison.contains(right, left);
      default -> throw new IllegalArgumentException(symbol);
    };
  }

  /** The arguments are each key and then its value. */
  private static Object mapping(Call call) {
    Map<Object, Object> mapping = new LinkedHashMap<>();
    for (Iterator<Object> next = call.rest().iterator(); next.hasNext(); ) {
      Object key = next.next();
      mapping.put(
          call.comparison().keyIn(mapping, key).orElse(Values.isText(key) ? Values.text(key) : key),
          next.next());
    }
    return mapping;
  }
}

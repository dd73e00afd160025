package dev.belfry.templates;

import dev.belfry.templates.syntax.Expression;
import dev.belfry.templates.syntax.Statement;
import dev.belfry.text.InvalidValue;
import java.util.List;
import java.util.Set;

/** Expressions that Jinja accepts, and answers in a way that their author cannot have meant. */
final class Pitfalls {
  private static final Set<String> ORDERS = Set.of("+", "<", "<=", ">", ">=");

  private Pitfalls() {}

  static void refuse(Expression.Apply apply, List<Guess> operands, Samples samples) {
    if (operands.size() != 2) {
      return;
    }
    String symbol = apply.builtin().name();
    boolean left = mayHoldNumber(apply.operands().get(0), operands.get(0), samples);
    boolean right = mayHoldNumber(apply.operands().get(1), operands.get(1), samples);
    Object other = operands.get(left ? 1 : 0).value();
    // Jinja would join 10 and 1 into 101, put 10 before 9, and never find '10' equal to 10.
    boolean takesTextForNumber =
        switch (symbol) {
          case "*", "==", "!=" -> (left || right) && other instanceof Number;
          case "%" -> left && other instanceof Number;
          case "in", "not in" ->
              left
                  && other instanceof List<?> list
                  && list.stream().anyMatch(Number.class::isInstance);
          default -> ORDERS.contains(symbol) && left && right;
        };
    if (takesTextForNumber) {
      throw new InvalidValue(
          "in {{ "
              + apply.span()
              + " }}: "
              + apply.operands().get(left ? 0 : 1).span()
              + " is text, and no number",
          "for a number, write | int or | float after it; if text is meant, write | string");
    }
    if ((left || right) && other instanceof Boolean && List.of("==", "!=").contains(symbol)) {
      throw new InvalidValue(
          "in {{ " + apply.span() + " }}: text is never equal to true or false",
          "write | bool after the text");
    }
    if (symbol.equals("**")
        && isNegativeConstant(apply.operands().get(0), operands.get(0))
        && !operands.get(1).isExact()) {
      throw new InvalidValue(
          "in {{ " + apply.span() + " }}: Jinja would take the power first, and then the minus",
          "write -(2 ** n), or give the base a name with set");
    }
  }

  private static boolean mayHoldNumber(Expression expression, Guess guess, Samples samples) {
    return expression instanceof Expression.Lookup lookup
        && guess.value() instanceof String text
        && samples.mayHoldNumber().test(lookup.path(), text);
  }

  private static boolean isNegativeConstant(Expression base, Guess guess) {
    return guess.isExact()
        && guess.value() instanceof Number number
        && Math.copySign(1, number.doubleValue()) < 0
        && References.in(List.of(new Statement.Print(base))).isEmpty();
  }
}

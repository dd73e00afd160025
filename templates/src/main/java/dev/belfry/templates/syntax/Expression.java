package dev.belfry.templates.syntax;

import dev.belfry.templates.builtins.Builtin;
import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Undefined;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Something that gives a value. */
public sealed interface Expression {
  Span span();

  /** How many expressions lie on the longest way down from this one. */
  default int depth() {
    return 1;
  }

  /** This one, and those that its value is made from. */
  default Stream<Expression> sources() {
    List<Expression> parts = List.of();
    if (this instanceof Apply apply) {
      parts = apply.operands();
    } else if (this instanceof Bracketed bracketed) {
      parts = List.of(bracketed.inside());
    } else if (this instanceof Either either) {
      parts = List.of(either.left(), either.right());
    } else if (this instanceof Conditional choice) {
      parts = List.of(choice.then(), choice.otherwise());
    }
    return Stream.concat(Stream.of(this), parts.stream().flatMap(Expression::sources));
  }

  /** Text, a number, true, false or none. */
  record Literal(Object value, Span span) implements Expression {}

  /** A name, with the keys below it as far as they are written out. */
  record Lookup(List<String> path, Span span) implements Expression {
    public String root() {
      return path.get(0);
    }

    @Override
    public int depth() {
      return path.size();
    }
  }

  /** A builtin and its operands: the subject, then those without names, then those with. */
  record Apply(
      Builtin builtin, List<Expression> operands, List<String> keywords, int depth, Span span)
      implements Expression {
    /** Calls the builtin with a value for each operand. */
    public Object call(List<Object> values, Budget budget) {
      int positional = values.size() - keywords.size();
      Map<String, Object> named = keywords.isEmpty() ? Map.of() : new LinkedHashMap<>();
      for (int index = 0; index < keywords.size(); index++) {
        named.put(keywords.get(index), values.get(positional + index));
      }
      Object result = builtin.call(values.get(0), values.subList(1, positional), named, budget);
      return result instanceof Undefined undefined ? undefined.named(span.toString()) : result;
    }
  }

  /** It is kept so that an error quotes both brackets or neither. */
  record Bracketed(Expression inside, int depth, Span span) implements Expression {}

  /** {@code or} gives its left side if that is true, and {@code and} if it is false. */
  record Either(Expression left, boolean isOr, Expression right, int depth, Span span)
      implements Expression {}

  /** {@code then if condition else otherwise} */
  record Conditional(
      Expression then, Expression condition, Expression otherwise, int depth, Span span)
      implements Expression {}
}

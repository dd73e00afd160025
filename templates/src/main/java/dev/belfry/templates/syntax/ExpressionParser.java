package dev.belfry.templates.syntax;

import dev.belfry.templates.builtins.Builtin;
import dev.belfry.templates.builtins.Builtins;
import dev.belfry.templates.builtins.Operators;
import dev.belfry.templates.builtins.Subscripts;
import dev.belfry.templates.format.Numerals;
import dev.belfry.templates.syntax.Expression.Apply;
import dev.belfry.templates.syntax.Expression.Bracketed;
import dev.belfry.templates.syntax.Expression.Conditional;
import dev.belfry.templates.syntax.Expression.Either;
import dev.belfry.templates.syntax.Expression.Literal;
import dev.belfry.templates.syntax.Expression.Lookup;
import dev.belfry.templates.values.Encoded;
import dev.belfry.templates.values.None;
import dev.belfry.templates.values.Undefined;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Jinja's grammar of expressions, with a method for each level from the loosest to the tightest. It
 * differs from Python's in that a minus binds tighter than a power, and powers go left to right.
 */
final class ExpressionParser {
  private static final int MAX_DEPTH = 200;
  private static final Set<String> COMPARISONS = Set.of("==", "!=", "<", "<=", ">", ">=", "in");
  private static final Map<String, Object> CONSTANTS =
      Map.of(
          "true", true, "True", true, "false", false, "False", false, "none", None.NONE, "None",
          None.NONE);

  private record Arguments(List<Expression> values, List<String> keywords) {
    static Arguments of(Expression... values) {
      return new Arguments(List.of(values), List.of());
    }
  }

  private final Lexer lexer;
  private int nesting;

  ExpressionParser(Lexer lexer) {
    this.lexer = lexer;
  }

  static boolean isConstant(String name) {
    return CONSTANTS.containsKey(name);
  }

  /** One expression, or several with commas. */
  Expression tuple(boolean mayHaveIf) {
    int start = lexer.peek().start();
    Supplier<Expression> item = mayHaveIf ? this::expression : this::or;
    List<Expression> items = new ArrayList<>(List.of(item.get()));
    boolean isTuple = false;
    while (lexer.take(",")) {
      isTuple = true;
      if (lexer.peek().kind() != Token.Kind.END && !lexer.peek().is(")")) {
        items.add(item.get());
      }
    }
    return isTuple ? function(Operators.TUPLE, items, start) : items.get(0);
  }

  Expression expression() {
    Expression then = or();
    while (lexer.take("if")) {
      Expression condition = or();
      Expression otherwise =
          lexer.take("else") ? nested(this::expression) : constant(Undefined.NO_ELSE);
      then =
          new Conditional(
              then, condition, otherwise, above(List.of(then, condition, otherwise)), since(then));
    }
    return then;
  }

  Literal constant(Object value) {
    return new Literal(value, lexer.since(lexer.peek().start()));
  }

  private Expression or() {
    return either("or", this::and);
  }

  private Expression and() {
    return either("and", this::not);
  }

  private Expression either(String word, Supplier<Expression> side) {
    Expression left = side.get();
    while (lexer.take(word)) {
      Expression right = side.get();
      left = new Either(left, word.equals("or"), right, above(List.of(left, right)), since(left));
    }
    return left;
  }

  private Expression not() {
    int start = lexer.peek().start();
    return lexer.take("not")
        ? apply(Operators.NOT, nested(this::not), Arguments.of(), start)
        : comparison();
  }

  private Expression comparison() {
    Expression left = sum();
    List<String> symbols = new ArrayList<>();
    List<Expression> others = new ArrayList<>();
    while (isNext(COMPARISONS) || (lexer.peek().is("not") && lexer.peekFurther().is("in"))) {
      symbols.add((lexer.take("not") ? "not " : "") + lexer.take().text());
      others.add(sum());
    }
    // Jinja would not look at these once an earlier comparison has failed.
    if (!others.stream().skip(1).allMatch(ExpressionParser::cannotFail)) {
      throw lexer.error(
          "a chain of comparisons can go on only with a name or a constant",
          "write a < b and b < c");
    }
    return symbols.isEmpty()
        ? left
        : apply(Operators.comparison(symbols), left, new Arguments(others, List.of()));
  }

  private static boolean cannotFail(Expression expression) {
    return expression instanceof Expression.Lookup
        || expression instanceof Expression.Literal
        || expression.span().toString().matches("-[\\d.]+");
  }

  private Expression sum() {
    return arithmetic(Set.of("+", "-"), this::concatenation);
  }

  private Expression concatenation() {
    Expression left = product();
    List<Expression> others = new ArrayList<>();
    while (lexer.take("~")) {
      others.add(product());
    }
    return others.isEmpty()
        ? left
        : apply(Operators.CONCAT, left, new Arguments(others, List.of()));
  }

  private Expression product() {
    return arithmetic(Set.of("*", "/", "//", "%"), this::power);
  }

  private Expression power() {
    return arithmetic(Set.of("**"), () -> filtered(signed()));
  }

  private Expression arithmetic(Set<String> symbols, Supplier<Expression> side) {
    Expression left = side.get();
    while (isNext(symbols)) {
      left = apply(Operators.arithmetic(lexer.take().text()), left, Arguments.of(side.get()));
    }
    return left;
  }

  private Expression filtered(Expression subject) {
    Expression result = subject;
    while (lexer.peek().is("|") || lexer.peek().is("is")) {
      result =
          lexer.take().is("|")
              ? apply(Builtins.filter(name("a filter")), result, arguments())
              : test(result);
    }
    return result;
  }

  /** A test's one argument needs no brackets, as in {@code n is divisibleby 3}. */
  private Expression test(Expression subject) {
    boolean negated = lexer.take("not");
    Builtin test = Builtins.test(name("a test"));
    Token next = lexer.peek();
    boolean isBare =
        next.kind() == Token.Kind.SIGN
            ? next.is("[") || next.is("{")
            : next.kind() != Token.Kind.END && !isNext(Set.of("else", "or", "and"));
    Expression result =
        apply(test, subject, isBare ? Arguments.of(subscripted(primary())) : arguments());
    return negated ? apply(Operators.NOT, result, Arguments.of()) : result;
  }

  private Expression signed() {
    int start = lexer.peek().start();
    if (isNext(Set.of("-", "+"))) {
      Builtin sign = lexer.take().is("-") ? Operators.NEGATE : Operators.PLUS;
      return apply(sign, nested(this::signed), Arguments.of(), start);
    }
    return subscripted(primary());
  }

  private Expression subscripted(Expression container) {
    Expression result = container;
    while (isNext(Set.of(".", "["))) {
      result = lexer.take().is(".") ? dotted(result) : bracketed(result);
    }
    return result;
  }

  private Expression dotted(Expression owner) {
    if (lexer.peek().kind() == Token.Kind.WHOLE) {
      return get(owner, primary());
    }
    String name = name("a name");
    if (!lexer.peek().is("(")) {
      return get(owner, constant(name));
    }
    return owner instanceof Lookup lookup && lookup.root().equals("macros")
        ? call(String.join(".", lookup.path()) + "." + name, owner.span().start())
        : apply(Builtins.method(name), owner, arguments());
  }

  private Expression bracketed(Expression container) {
    Expression first = lexer.peek().is(":") ? constant(None.NONE) : expression();
    if (!lexer.take(":")) {
      lexer.expect("]");
      return get(container, first);
    }
    Expression stop = bound();
    Expression step = lexer.take(":") ? bound() : constant(None.NONE);
    lexer.expect("]");
    return apply(Subscripts.SLICE, container, Arguments.of(first, stop, step));
  }

  private Expression bound() {
    return isNext(Set.of(":", "]")) ? constant(None.NONE) : expression();
  }

  private Expression get(Expression container, Expression key) {
    if (container instanceof Lookup lookup
        && key instanceof Literal literal
        && literal.value() instanceof String name) {
      requireShallow(lookup.depth());
      return new Lookup(
          Stream.concat(lookup.path().stream(), Stream.of(name)).toList(), since(container));
    }
    return apply(Subscripts.GET, container, Arguments.of(key));
  }

  private Expression primary() {
    Token token = lexer.peek();
    int start = token.start();
    if (token.kind() == Token.Kind.STRING) {
      var text = new StringBuilder();
      while (lexer.peek().kind() == Token.Kind.STRING) {
        text.append(lexer.take().text());
      }
      return new Literal(text.isEmpty() ? Encoded.OMITTED : text.toString(), lexer.since(start));
    }
    if (token.kind() == Token.Kind.WHOLE || token.kind() == Token.Kind.DECIMAL) {
      return new Literal(number(lexer.take()), lexer.since(start));
    }
    if (token.kind() == Token.Kind.NAME) {
      Object constant = CONSTANTS.get(lexer.take().text());
      if (constant != null) {
        return new Literal(constant, lexer.since(start));
      }
      return lexer.peek().is("(")
          ? call(token.text(), start)
          : new Lookup(List.of(token.text()), lexer.since(start));
    }
    return inBrackets(start);
  }

  private Object number(Token token) {
    Optional<?> number =
        token.kind() == Token.Kind.WHOLE
            ? Numerals.whole(token.text(), 0)
            : Numerals.decimal(token.text());
    return number.orElseThrow(() -> lexer.error("a number is misspelt or too long", null));
  }

  private Expression inBrackets(int start) {
    List<Expression> items = new ArrayList<>();
    if (lexer.take("[")) {
      untilClosed("]", () -> items.add(expression()));
      return function(Operators.LIST, items, start);
    }
    if (lexer.take("{")) {
      untilClosed(
          "}",
          () -> {
            items.add(expression());
            lexer.expect(":");
            items.add(expression());
          });
      return function(Operators.MAPPING, items, start);
    }
    if (!lexer.take("(")) {
      throw lexer.unexpected("a value");
    }
    if (lexer.take(")")) {
      return function(Operators.TUPLE, items, start);
    }
    Expression inside = tuple(true);
    lexer.expect(")");
    Span span = lexer.since(start);
    return new Bracketed(inside, above(List.of(inside)), span);
  }

  /** None, unless a bracket follows. */
  private Arguments arguments() {
    var arguments = new Arguments(new ArrayList<>(), new ArrayList<>());
    Set<String> named = new HashSet<>();
    if (lexer.take("(")) {
      untilClosed(
          ")",
          () -> {
            if (lexer.peek().kind() == Token.Kind.NAME && lexer.peekFurther().is("=")) {
              arguments.keywords().add(lexer.peek().text());
              if (!named.add(lexer.take().text())) {
                throw lexer.error("an argument is given twice", null);
              }
              lexer.take();
            } else if (!named.isEmpty()) {
              throw lexer.error("an argument without a name follows one that has one", null);
            }
            arguments.values().add(expression());
          });
    }
    return arguments;
  }

  private void untilClosed(String closer, Runnable item) {
    while (!lexer.take(closer)) {
      item.run();
      if (!lexer.peek().is(closer)) {
        lexer.expect(",");
      }
    }
  }

  private Expression call(String function, int start) {
    return apply(Builtins.function(function), constant(None.NONE), arguments(), start);
  }

  private Expression function(Builtin builtin, List<Expression> operands, int start) {
    return apply(builtin, constant(None.NONE), new Arguments(operands, List.of()), start);
  }

  private Expression apply(Builtin builtin, Expression subject, Arguments arguments) {
    return apply(builtin, subject, arguments, subject.span().start());
  }

  private Expression apply(Builtin builtin, Expression subject, Arguments arguments, int start) {
    builtin.requireFit(
        arguments.values().size() - arguments.keywords().size(), arguments.keywords());
    List<Expression> operands =
        Stream.concat(Stream.of(subject), arguments.values().stream()).toList();
    return new Apply(builtin, operands, arguments.keywords(), above(operands), lexer.since(start));
  }

  private String name(String what) {
    return lexer.expect(Token.Kind.NAME, what).text();
  }

  private boolean isNext(Set<String> words) {
    return words.contains(lexer.peek().text()) && lexer.peek().is(lexer.peek().text());
  }

  private Span since(Expression first) {
    return lexer.since(first.span().start());
  }

  /** For what nests without brackets, which the lexer counts. */
  private Expression nested(Supplier<Expression> inner) {
    requireShallow(++nesting);
    Expression expression = inner.get();
    nesting--;
    return expression;
  }

  /** The depth of an expression with these operands. */
  private int above(List<Expression> operands) {
    return requireShallow(1 + operands.stream().mapToInt(Expression::depth).max().orElse(0));
  }

  private int requireShallow(int depth) {
    if (depth > MAX_DEPTH) {
      throw lexer.error("it is nested deeper than the limit of " + MAX_DEPTH + " operations", null);
    }
    return depth;
  }
}

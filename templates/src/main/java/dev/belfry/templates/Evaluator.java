package dev.belfry.templates;

import dev.belfry.templates.builtins.Loop;
import dev.belfry.templates.builtins.Subscripts;
import dev.belfry.templates.syntax.Expression;
import dev.belfry.templates.syntax.Statement;
import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Description;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Renders one template once. */
final class Evaluator {
  private record Result(Object value, Origin origin) {}

  private final Map<String, ?> context;
  private final Predicate<List<String>> isSecret;
  private final Budget budget;
  private final List<Piece> pieces = new ArrayList<>();
  private long length;

  Evaluator(Map<String, ?> context, Predicate<List<String>> isSecret, Budget budget) {
    this.context = context;
    this.isSecret = isSecret;
    this.budget = budget;
  }

  List<Piece> render(List<Statement> body) {
    try {
      run(body, new Variables<>());
    } catch (Fault fault) {
      throw new OverLimit("in the template: " + fault.problem(Description::typeOf));
    }
    return pieces;
  }

  private void run(List<Statement> body, Variables<Result> variables) {
    budget.spend(1L + body.size());
    for (Statement statement : body) {
      if (statement instanceof Statement.Text text) {
        add(new Piece.Literal(text.text()));
      } else if (statement instanceof Statement.Print print) {
        Expression expression = print.expression();
        Result result = evaluate(expression, variables);
        add(
            blaming(
                expression,
                result.origin(),
                () -> Piece.Value.of(result.value(), result.origin(), expression, budget)));
      } else if (statement instanceof Statement.Assign assign) {
        assign(assign.target(), evaluate(assign.value(), variables), assign.value(), variables);
      } else if (statement instanceof Statement.If conditional) {
        conditional.branches().stream()
            .filter(branch -> holds(branch.condition(), variables))
            .findFirst()
            .ifPresent(branch -> run(branch.body(), variables));
      } else {
        loop((Statement.For) statement, variables);
      }
    }
  }

  private void add(Piece piece) {
    length += piece.text().length();
    Budget.requireTextFits(length);
    pieces.add(piece);
  }

  private void loop(Statement.For loop, Variables<Result> variables) {
    Result all = evaluate(loop.items(), variables);
    Function<Object, Variables<Result>> turnOf =
        item -> {
          Variables<Result> turn = variables.inner();
          assign(loop.target(), new Result(item, all.origin()), loop.items(), turn);
          return turn;
        };
    List<Object> items =
        blaming(loop.items(), all.origin(), () -> Values.items(all.value(), budget)).stream()
            .filter(item -> holds(loop.filter(), turnOf.apply(item)))
            .toList();
    for (int index = 0; index < items.size(); index++) {
      Variables<Result> turn = turnOf.apply(items.get(index));
      turn.set("loop", new Result(new Loop(items, index), all.origin()));
      run(loop.body(), turn);
    }
    if (items.isEmpty()) {
      run(loop.otherwise(), variables.inner());
    }
  }

  private void assign(
      Statement.Target target, Result result, Expression source, Variables<Result> variables) {
    List<Object> values =
        blaming(source, result.origin(), () -> target.split(result.value(), budget));
    for (int index = 0; index < values.size(); index++) {
      variables.set(target.names().get(index), new Result(values.get(index), result.origin()));
    }
  }

  private boolean holds(Expression condition, Variables<Result> variables) {
    return isTrue(evaluate(condition, variables), condition);
  }

  private boolean isTrue(Result result, Expression source) {
    return blaming(source, result.origin(), () -> Values.isTrue(result.value()));
  }

  private Result evaluate(Expression expression, Variables<Result> variables) {
    budget.spend(1);
    if (expression instanceof Expression.Literal literal) {
      return new Result(literal.value(), Origin.TRUSTED);
    }
    if (expression instanceof Expression.Lookup lookup) {
      return lookUp(lookup, variables);
    }
    if (expression instanceof Expression.Apply apply) {
      return apply(apply, variables);
    }
    if (expression instanceof Expression.Either either) {
      Result left = evaluate(either.left(), variables);
      return isTrue(left, either.left()) == either.isOr()
          ? left
          : evaluate(either.right(), variables);
    }
    if (expression instanceof Expression.Conditional choice) {
      return evaluate(
          holds(choice.condition(), variables) ? choice.then() : choice.otherwise(), variables);
    }
    return evaluate(((Expression.Bracketed) expression).inside(), variables);
  }

  private Result lookUp(Expression.Lookup lookup, Variables<Result> variables) {
    Result own = variables.get(lookup.root());
    Origin origin =
        own != null ? own.origin() : Origin.of(lookup.root(), isSecret.test(lookup.path()));
    return blaming(
        lookup,
        origin,
        () -> {
          Object value = own != null ? own.value() : Subscripts.get(context, lookup.root(), budget);
          for (String key : lookup.path().subList(1, lookup.path().size())) {
            value = Subscripts.get(value, key, budget);
          }
          return new Result(Errors.named(value, lookup), origin);
        });
  }

  private Result apply(Expression.Apply apply, Variables<Result> variables) {
    List<Object> values = new ArrayList<>(apply.operands().size());
    Origin origin = Origin.TRUSTED;
    for (Expression operand : apply.operands()) {
      Result result = evaluate(operand, variables);
      values.add(result.value());
      origin = origin.and(result.origin());
    }
    return new Result(blaming(apply, origin, () -> apply.call(values, budget)), origin);
  }

  private static <T> T blaming(Expression expression, Origin origin, Supplier<T> work) {
    try {
      return work.get();
    } catch (Fault fault) {
      throw Errors.of(fault, expression, origin.isSecret() ? Description::typeOf : Description::of);
    }
  }
}

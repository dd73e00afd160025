package dev.belfry.templates;

import dev.belfry.templates.Guess.Certainty;
import dev.belfry.templates.builtins.Builtin;
import dev.belfry.templates.builtins.Builtins;
import dev.belfry.templates.builtins.Loop;
import dev.belfry.templates.builtins.Subscripts;
import dev.belfry.templates.syntax.Expression;
import dev.belfry.templates.syntax.Statement;
import dev.belfry.templates.values.Anything;
import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Description;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Generator;
import dev.belfry.templates.values.Undefined;
import dev.belfry.templates.values.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds what would fail in a run. It calls the real builtins on samples and takes every branch that
 * could be taken, and reports the faults that do not depend on the samples' values.
 */
final class Checker {
  /** Which faults are reported, beside the pitfalls and the limits. */
  enum Scope {
    ALL,
    /** Those that no condition could avoid. */
    UNCONDITIONAL,
    NONE
  }

  private final Samples samples;
  private final Scope scope;
  private final Budget budget;
  private final IdentityHashMap<Statement, Piece> printed = new IdentityHashMap<>();
  private int conditions;
  private long turns = 1;

  Checker(Samples samples, Scope scope, Budget budget) {
    this.samples = samples;
    this.scope = scope;
    this.budget = budget;
  }

  /** Returns a sample of each piece that can be reached. */
  Map<Statement, Piece> check(List<Statement> body) {
    statements(body, new Variables<>());
    return printed;
  }

  private void statements(List<Statement> body, Variables<Guess> variables) {
    for (Statement statement : body) {
      if (statement instanceof Statement.Text text) {
        printed.put(statement, new Piece.Literal(text.text()));
      } else if (statement instanceof Statement.Print print) {
        Guess guess = guess(print.expression(), variables);
        attempt(
                print.expression(),
                List.of(guess),
                () -> Piece.Value.of(guess.value(), guess.origin(), print.expression(), budget))
            .ifPresent(piece -> printed.put(statement, piece));
      } else if (statement instanceof Statement.Assign assign) {
        assign(assign.target(), guess(assign.value(), variables), assign.value(), variables);
      } else if (statement instanceof Statement.If conditional) {
        branches(conditional.branches(), variables);
      } else {
        loop((Statement.For) statement, variables);
      }
    }
  }

  private void branches(List<Statement.Branch> branches, Variables<Guess> variables) {
    int outside = conditions;
    List<Variables<Guess>> possible = new ArrayList<>();
    for (Statement.Branch branch : branches) {
      Boolean holds = truthOf(guess(branch.condition(), variables), branch.condition());
      conditions += holds == null ? 1 : 0;
      if (holds == null || holds) {
        Variables<Guess> inner = conditions == outside ? variables : variables.inner();
        statements(branch.body(), inner);
        possible.add(inner);
      }
      if (holds != null && holds) {
        break;
      }
    }
    if (conditions != outside) {
      possible.forEach(
          inner -> inner.own().forEach((name, guess) -> merge(name, guess, variables)));
    }
    conditions = outside;
  }

  /** The variable may have this value now, or the one that it had. */
  private void merge(String name, Guess guess, Variables<Guess> variables) {
    Guess before =
        Optional.ofNullable(variables.get(name))
            .or(() -> samples.guesses().apply(name))
            .orElse(guess);
    variables.set(name, guess.or(before));
  }

  private void loop(Statement.For loop, Variables<Guess> variables) {
    Guess all = guess(loop.items(), variables);
    List<Object> items =
        attempt(loop.items(), List.of(all), () -> Values.items(all.value(), budget))
            .orElse(Samples.ANY_LIST);
    boolean isSure = all.isExact() && loop.filter() instanceof Expression.Literal;
    conditions += isSure ? 0 : 1;
    if (!all.isExact() || !items.isEmpty()) {
      Variables<Guess> turn = variables.inner();
      assignAny(loop, items, all.origin(), turn);
      truthOf(guess(loop.filter(), turn), loop.filter());
      turn.set(
          "loop", Guess.sample(new Loop(Collections.nCopies(3, Anything.ANY), 1), all.origin()));
      repeated(isSure ? items.size() : 1, loop, () -> statements(loop.body(), turn));
    }
    if (!isSure || items.isEmpty()) {
      statements(loop.otherwise(), variables.inner());
    }
    conditions -= isSure ? 0 : 1;
  }

  /** Gives the loop's names a guess that covers every item. */
  private void assignAny(
      Statement.For loop, List<Object> items, Origin origin, Variables<Guess> turn) {
    Map<String, Guess> common = new HashMap<>();
    for (Object item : items.isEmpty() ? Samples.ANY_LIST : items) {
      assign(loop.target(), Guess.sample(item, origin), loop.items(), turn);
      turn.own().forEach((name, guess) -> common.merge(name, guess, Guess::or));
    }
    common.forEach(turn::set);
  }

  private void repeated(int times, Statement.For loop, Runnable body) {
    long outside = turns;
    turns *= times;
    if (turns > Budget.MAX_STEPS) {
      throw Errors.of(Budget.tooManySteps(Budget.MAX_STEPS), loop.items(), Description::of);
    }
    body.run();
    turns = outside;
  }

  private void assign(
      Statement.Target target, Guess guess, Expression source, Variables<Guess> variables) {
    List<Object> values =
        attempt(source, List.of(guess), () -> target.split(guess.value(), budget))
            .orElse(Collections.nCopies(target.names().size(), Anything.ANY));
    for (int index = 0; index < values.size(); index++) {
      Object value = values.get(index);
      // Each branch would take items from the same generator.
      boolean isKnown = guess.certainty() != Certainty.SAMPLE && !(value instanceof Generator);
      variables.set(
          target.names().get(index),
          isKnown && !(target.unpacks() && !guess.isExact())
              ? new Guess(value, guess.certainty(), guess.origin())
              : Guess.sample(value, guess.origin()));
    }
  }

  /** Null if only a run can tell. */
  private @Nullable Boolean truthOf(Guess guess, Expression source) {
    return attempt(source, List.of(guess), () -> Values.isTrue(guess.value()))
        .filter(truth -> guess.isExact())
        .orElse(null);
  }

  private Guess guess(Expression expression, Variables<Guess> variables) {
    if (expression instanceof Expression.Literal literal) {
      return Guess.of(literal.value(), Certainty.EXACT);
    }
    if (expression instanceof Expression.Lookup lookup) {
      return lookUp(lookup, variables);
    }
    if (expression instanceof Expression.Apply apply) {
      List<Guess> operands =
          apply.operands().stream().map(operand -> guess(operand, variables)).toList();
      Pitfalls.refuse(apply, operands, samples);
      return apply(apply, apply.builtin(), operands, values -> apply.call(values, budget));
    }
    if (expression instanceof Expression.Either either) {
      Guess left = guess(either.left(), variables);
      Boolean truth = truthOf(left, either.left());
      if (truth != null) {
        return truth == either.isOr() ? left : guess(either.right(), variables);
      }
      return left.or(perhaps(either.right(), variables));
    }
    if (expression instanceof Expression.Conditional choice) {
      Boolean truth = truthOf(guess(choice.condition(), variables), choice.condition());
      return truth == null
          ? perhaps(choice.then(), variables).or(perhaps(choice.otherwise(), variables))
          : guess(truth ? choice.then() : choice.otherwise(), variables);
    }
    return guess(((Expression.Bracketed) expression).inside(), variables);
  }

  /**
   * One side of a choice. It must have a value, since merging it with the other would hide that.
   */
  private Guess perhaps(Expression expression, Variables<Guess> variables) {
    conditions++;
    Guess guess = guess(expression, variables);
    if (Undefined.isMissing(guess.value())) {
      truthOf(guess, expression);
    }
    conditions--;
    return guess;
  }

  private Guess lookUp(Expression.Lookup lookup, Variables<Guess> variables) {
    Guess found = variables.get(lookup.root());
    if (found == null) {
      Guess given =
          samples
              .guesses()
              .apply(lookup.root())
              .orElseGet(() -> Guess.of(Undefined.in(Map.of(), lookup.root()), Certainty.EXACT));
      found = new Guess(given.value(), given.certainty(), Origin.of(lookup.root(), false));
    }
    for (String key : lookup.path().subList(1, lookup.path().size())) {
      found =
          apply(
              lookup,
              Subscripts.GET,
              List.of(found, Guess.of(key, Certainty.EXACT)),
              values -> Subscripts.get(values.get(0), key, budget));
    }
    return new Guess(Errors.named(found.value(), lookup), found.certainty(), found.origin());
  }

  private Guess apply(
      Expression source,
      Builtin builtin,
      List<Guess> operands,
      Function<List<Object>, Object> work) {
    Origin origin = operands.stream().map(Guess::origin).reduce(Origin.TRUSTED, Origin::and);
    List<Object> values = operands.stream().map(Guess::value).toList();
    Object result = attempt(source, operands, () -> work.apply(values)).orElse(Anything.ANY);
    if (result == Anything.ANY || Builtins.isOpaque(builtin)) {
      return Guess.anything(origin);
    }
    if (operands.stream().allMatch(Guess::isExact) || isSettled(builtin, operands, result)) {
      return new Guess(result, Certainty.EXACT, origin);
    }
    // What stands in for a missing value is as sure as it was, and may be null.
    return Builtins.guards(builtin) && values.get(0) instanceof Undefined && operands.size() > 1
        ? operands.get(1).or(Guess.sample(result, origin))
        : Guess.sample(result, origin);
  }

  /** Whether the types and the keys of the samples decide the result, whatever their values. */
  private static boolean isSettled(Builtin builtin, List<Guess> operands, Object result) {
    if (builtin.equals(Subscripts.GET) && result instanceof Undefined) {
      Object container = operands.get(0).value();
      Guess key = operands.get(1);
      if (container instanceof Map<?, ?>) {
        return key.isExact() && hasKnownKeys(container);
      }
      return container != Anything.ANY
          && key.value() != Anything.ANY
          && !(Values.isWhole(key.value()) && Subscripts.hasIndexes(container));
    }
    return List.of("in", "not in").contains(builtin.name())
        && operands.get(0).isExact()
        && result.equals(builtin.name().equals("not in"))
        && hasKnownKeys(operands.get(1).value());
  }

  private static boolean hasKnownKeys(Object value) {
    return value instanceof Map<?, ?> && !(value instanceof Samples.AnyKeys);
  }

  /** Empty if it fails in a way that other values might not. */
  private <T> Optional<T> attempt(Expression source, List<Guess> operands, Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (Fault fault) {
      boolean isReported = scope == Scope.ALL || (scope == Scope.UNCONDITIONAL && conditions == 0);
      if (fault.kind() == Fault.Kind.LIMIT || (isReported && isSure(fault, operands))) {
        throw Errors.of(
            fault,
            source,
            value -> isExact(value, operands) ? Description.of(value) : Description.typeOf(value));
      }
      return Optional.empty();
    }
  }

  private static boolean isSure(Fault fault, List<Guess> operands) {
    List<Object> culprits = fault.culprits();
    if (culprits.stream().anyMatch(Undefined::isMissing)) {
      return culprits.stream()
          .anyMatch(culprit -> Undefined.isMissing(culprit) && isExact(culprit, operands));
    }
    if (fault.kind() == Fault.Kind.TYPE) {
      return !culprits.contains(Anything.ANY) && !(culprits.isEmpty() && hasUnknown(operands));
    }
    return operands.stream().noneMatch(operand -> operand.certainty() == Certainty.SAMPLE)
        || (!culprits.isEmpty()
            && culprits.stream().allMatch(culprit -> isExact(culprit, operands)));
  }

  private static boolean hasUnknown(List<Guess> operands) {
    return operands.stream().skip(1).anyMatch(operand -> !operand.isExact());
  }

  /** Whether this very value came from operands that are exact, and from no other. */
  private static boolean isExact(Object value, List<Guess> operands) {
    List<Guess> sources = operands.stream().filter(operand -> operand.value() == value).toList();
    return (sources.isEmpty() ? operands : sources).stream().allMatch(Guess::isExact);
  }
}

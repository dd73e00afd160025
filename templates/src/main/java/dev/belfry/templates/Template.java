package dev.belfry.templates;

import dev.belfry.templates.syntax.Statement;
import dev.belfry.templates.syntax.TemplateParser;
import dev.belfry.templates.values.Budget;
import dev.belfry.text.InvalidValue;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** One string of an action, parsed. It can be rendered by many threads at once. */
public final class Template {
  /** The hint in the error about an output that has no value. */
  public static final String UNWRITTEN_OUTPUT = "that task did not write it";

  private final List<Statement> body;
  private final List<Reference> references;

  private Template(List<Statement> body) {
    this.body = body;
    this.references = References.in(body);
  }

  /** Throws {@link InvalidValue} for bad syntax, or anything that the language does not have. */
  public static Template parse(String source) {
    if (source.indexOf('\0') >= 0) {
      throw new InvalidValue("the text holds a NUL character");
    }
    return new Template(TemplateParser.parse(source));
  }

  /** Whether this text would be anything but itself as a template. */
  public static boolean hasSyntax(String source) {
    return TemplateParser.hasSyntax(source);
  }

  /** Whether it has nothing but text, once its comments and {@code raw} tags are gone. */
  public boolean isText() {
    return body.stream().allMatch(Statement.Text.class::isInstance);
  }

  /** What it reads from its context. Its own variables are not among them. */
  public List<Reference> references() {
    return references;
  }

  /**
   * Throws {@link InvalidValue} if a value is missing or wrong, and {@link OverLimit} if the budget
   * runs out.
   *
   * @param isSecret what must not be quoted in an error, nor shown once it is rendered
   */
  public List<Piece> render(
      Map<String, ?> values, Predicate<List<String>> isSecret, Budget budget) {
    return new Evaluator(values, isSecret, budget).render(body);
  }

  /**
   * Throws {@link InvalidValue} for whatever would fail with any values like the samples. Returns
   * what it might render as, once for each choice of branches, so that a caller can check where the
   * values land.
   */
  public List<List<Piece>> check(Samples samples, Budget budget) {
    return Outlines.of(body, new Checker(samples, Checker.Scope.ALL, budget).check(body));
  }

  /** The same for values that only some runs have, so what a condition may avoid is let pass. */
  public void checkUnconditional(Samples samples, Budget budget) {
    new Checker(samples, Checker.Scope.UNCONDITIONAL, budget).check(body);
  }

  /** Throws only for what rendering would not notice: an answer that nobody can have meant. */
  public void checkPitfalls(Samples samples, Budget budget) {
    new Checker(samples, Checker.Scope.NONE, budget).check(body);
  }
}

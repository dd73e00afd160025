package dev.belfry.model.template;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.JinjavaConfig;
import com.hubspot.jinjava.LegacyOverrides;
import com.hubspot.jinjava.interpret.Context;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.interpret.TemplateError;
import com.hubspot.jinjava.tree.output.RenderedOutputNode;
import dev.belfry.model.text.InvalidValue;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Jinjava, locked down: data is never evaluated, nothing is included, and no value is printed by
 * the engine itself.
 */
final class Jinja {
  private static final int MOST_OUTPUT = 4_000_000;

  /** Stands on both sides of a value's number in the engine's output. No template can hold it. */
  private static final String MARK = "\0";

  /** Jinja would read bash's <code>${#name}</code> as the start of a comment. */
  private static final String BASH_LENGTH = "${" + MARK + MARK + "#";

  private static final Jinjava ENGINE =
      new Jinjava(
          JinjavaConfig.newBuilder()
              .withNestedInterpretationEnabled(false)
              .withKeepTrailingNewline(true)
              .withMaxOutputSize(MOST_OUTPUT)
              .withMaxStringLength(MOST_OUTPUT)
              .withRangeLimit(MOST_OUTPUT)
              .withLocale(Locale.ROOT)
              .withLegacyOverrides(
                  LegacyOverrides.newBuilder()
                      .withIterateOverMapKeys(true)
                      .withUseNaturalOperatorPrecedence(true)
                      .withUseTrimmingForNotesAndExpressions(true)
                      .withKeepNullableLoopValues(true)
                      .build())
              .build());

  static {
    DateFilters.all().forEach(ENGINE::registerFilter);
  }

  private Jinja() {}

  static JinjavaInterpreter interpreter(Map<String, @Nullable Object> values) {
    return new JinjavaInterpreter(
        ENGINE, new Context(ENGINE.getGlobalContext(), values), ENGINE.getGlobalConfig());
  }

  static String protect(String source) {
    return source.replace("${#", BASH_LENGTH);
  }

  static List<Piece> render(
      String source, List<Reference> references, Map<String, @Nullable Object> values) {
    // A copy, because a template can call a list's or a mapping's methods.
    JinjavaInterpreter interpreter = interpreter(Json.readObject(Json.write(values)));
    List<Piece> printed = new ArrayList<>();
    List<InvalidValue> missing = new ArrayList<>();
    interpreter
        .getContext()
        .setExpressionStrategy(
            (token, current) -> {
              List<Reference> read = Reference.in(token.getExpr(), filter -> {});
              read.stream()
                  .filter(references::contains)
                  .forEach(reference -> check(reference, values, missing));
              printed.add(
                  Template.valueOf(
                      token.getExpr(),
                      read,
                      current.resolveELExpression(token.getExpr(), token.getLineNumber())));
              return new RenderedOutputNode(MARK + (printed.size() - 1) + MARK);
            });
    // Tags cannot be checked as they run. Without a condition anywhere, all of them will.
    if (!source.matches("(?s).*\\{%-?\\s*if\\b.*")) {
      references.forEach(reference -> check(reference, values, missing));
    }
    JinjavaInterpreter.pushCurrent(interpreter);
    try {
      String output = interpreter.render(protect(source));
      if (!missing.isEmpty()) {
        throw missing.get(0);
      }
      requireNoErrors(interpreter);
      return piecesOf(output, printed);
    } catch (InvalidValue e) {
      throw e;
    } catch (RuntimeException e) {
      throw new InvalidValue("the template failed: " + BelfryException.describe(e));
    } finally {
      JinjavaInterpreter.popCurrent();
    }
  }

  static void requireNoErrors(JinjavaInterpreter interpreter) {
    for (TemplateError error : interpreter.getErrors()) {
      Exception cause = error.getException();
      throw new InvalidValue(
          "the template is wrong: "
              + (cause == null ? error.getMessage() : BelfryException.describe(cause)));
    }
  }

  private static void check(
      Reference reference, Map<String, @Nullable Object> values, List<InvalidValue> missing) {
    try {
      if (!reference.guarded()) {
        reference.resolve(values);
      }
    } catch (InvalidValue e) {
      missing.add(e);
    }
  }

  private static List<Piece> piecesOf(String output, List<Piece> printed) {
    List<Piece> pieces = new ArrayList<>();
    String[] stretches = output.split(MARK, -1);
    for (int index = 0; index < stretches.length; index++) {
      if (!stretches[index].isEmpty()) {
        pieces.add(
            index % 2 == 0
                ? new Piece.Literal(stretches[index])
                : printed.get(Integer.parseInt(stretches[index])));
      }
    }
    return pieces;
  }
}

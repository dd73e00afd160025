package dev.belfry.templates;

import static java.util.stream.Collectors.joining;

import dev.belfry.schemas.Json;
import dev.belfry.templates.syntax.Expression;
import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Description;
import dev.belfry.templates.values.Encoded;
import dev.belfry.templates.values.Encoding;
import dev.belfry.templates.values.None;
import dev.belfry.templates.values.Printing;
import dev.belfry.templates.values.Undefined;
import dev.belfry.templates.values.Values;
import dev.belfry.templates.values.Words;
import dev.belfry.text.InvalidValue;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A stretch of a rendered template. Whoever puts the pieces together makes sure that each value
 * stays text.
 */
public sealed interface Piece {
  /** What is shown in a secret's place. */
  String MASK = "***";

  String text();

  /** What the document's author wrote. */
  record Literal(String text) implements Piece {}

  /** What an expression gave. */
  record Value(Object value, String text, Origin origin, Expression expression) implements Piece {
    private static final Set<String> TYPE_FILTERS = Set.of("int", "float", "bool", "fromjson");

    static Value of(Object value, Origin origin, Expression expression, Budget budget) {
      String text =
          value instanceof Words words
              ? joined(words.items(), budget)
              : value instanceof Encoded encoded
                  ? encoded.text()
                  : new Printing(budget).text(value);
      return new Value(value, text, origin, expression);
    }

    private static String joined(List<String> words, Budget budget) {
      budget.spendOnText(words.stream().mapToLong(word -> word.length() + 1L).sum());
      return String.join(" ", words);
    }

    public Encoding encoding() {
      return value == Undefined.NO_ELSE ? Encoding.OMITTED : Encoded.of(value);
    }

    /**
     * Whether, as the whole of a string in a JSON document, it stands for itself and not for text.
     */
    public boolean keepsItsType() {
      return value instanceof List<?>
          || value instanceof Map<?, ?>
          || endsInTypeFilter(expression)
          || (!Values.isText(value) && expression.sources().anyMatch(Value::endsInTypeFilter));
    }

    private static boolean endsInTypeFilter(Expression expression) {
      return expression instanceof Expression.Bracketed bracketed
          ? endsInTypeFilter(bracketed.inside())
          : expression instanceof Expression.Apply apply
              && TYPE_FILTERS.contains(apply.builtin().name());
    }

    /** As one JSON value. */
    public String json() {
      if (value instanceof Double number && !Double.isFinite(number)) {
        throw new InvalidValue(this + " is " + text + ", which JSON cannot hold");
      }
      if (value == None.NONE || value == Undefined.NO_ELSE) {
        return "null";
      }
      boolean isJson =
          value instanceof List<?> || value instanceof Map<?, ?> || Values.isNumber(value);
      return isJson ? text : Json.write(text);
    }

    /** Its text in quotes for an error, unless that is secret. */
    public String quoted() {
      return origin.isSecret() ? "a secret" : Description.of(text);
    }

    /** A value that may be shown in this one's place. */
    Value masked() {
      return origin.isSecret() ? new Value(MASK, MASK, origin, expression) : this;
    }

    /** As the template spells it. */
    @Override
    public String toString() {
      return "{{ " + expression.span() + " }}";
    }
  }

  /** The same pieces, with a mask for each value that is made from a secret. */
  static List<Piece> masked(List<Piece> pieces) {
    return pieces.stream()
        .map(piece -> piece instanceof Value value ? value.masked() : piece)
        .toList();
  }

  static String textOf(List<Piece> pieces) {
    return pieces.size() == 1
        ? pieces.get(0).text()
        : pieces.stream().map(Piece::text).collect(joining());
  }
}

package dev.belfry.model.template;

import dev.belfry.model.text.InvalidValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A string of an action. One that only names values, as most do, never loads the Jinja engine. */
public final class Template {
  private static final Pattern PLAIN_EXPRESSION =
      Pattern.compile("\\{\\{ *(" + Reference.PLAIN_PATH.pattern() + ") *}}");
  private static final Pattern OTHER_SYNTAX = Pattern.compile("\\{[{%]|(?<!\\$)\\{#");
  private static final Pattern LAST_FILTER = Pattern.compile("\\|\\s*(\\w+)\\s*(\\(\\s*\\))?\\s*$");

  private final String source;
  private final boolean plain;
  private final List<Reference> references;

  private Template(String source, boolean plain, List<Reference> references) {
    this.source = source;
    this.plain = plain;
    this.references = references;
  }

  /** Throws {@link InvalidValue} for bad syntax, or a tag or filter that Belfry does not have. */
  public static Template parse(String source) {
    if (source.indexOf('\0') >= 0) {
      throw new InvalidValue("the text holds a NUL character");
    }
    List<Reference> named =
        PLAIN_EXPRESSION.matcher(source).results().map(match -> pathOf(match.group(1))).toList();
    boolean plain =
        !OTHER_SYNTAX.matcher(PLAIN_EXPRESSION.matcher(source).replaceAll(" ")).find()
            && named.stream().noneMatch(name -> Reference.isWord(name.root()));
    return new Template(source, plain, plain ? named : JinjaSyntax.referencesIn(source));
  }

  /** What it reads from its context. Its own variables are not among them. */
  public List<Reference> references() {
    return references;
  }

  /** Throws {@link InvalidValue} if it uses a name that has no value, or fails in another way. */
  public List<Piece> render(Map<String, @Nullable Object> values) {
    if (!plain) {
      return Jinja.render(source, references, values);
    }
    List<Piece> pieces = new ArrayList<>();
    Matcher match = PLAIN_EXPRESSION.matcher(source);
    int done = 0;
    while (match.find()) {
      pieces.add(new Piece.Literal(source.substring(done, match.start())));
      Reference reference = pathOf(match.group(1));
      pieces.add(valueOf(match.group(1), List.of(reference), reference.resolve(values)));
      done = match.end();
    }
    pieces.add(new Piece.Literal(source.substring(done)));
    pieces.removeIf(piece -> piece instanceof Piece.Literal && piece.text().isEmpty());
    return pieces;
  }

  static Piece valueOf(String expression, List<Reference> read, @Nullable Object value) {
    boolean operators =
        read.stream()
            .allMatch(
                reference -> reference.root().equals("secrets") || reference.root().equals("vars"));
    Matcher filter = LAST_FILTER.matcher(expression);
    // In "a ~ b | urlencode" the filter covers b alone.
    boolean covers =
        read.size() <= 1
            && !expression.matches("(?s).*(~|\\+|\\bif\\b|\\bor\\b).*")
            && filter.find();
    return new Piece.Value(value, operators, covers ? filter.group(1) : "");
  }

  private static Reference pathOf(String dotted) {
    return new Reference(List.of(dotted.split("\\.")), false);
  }
}

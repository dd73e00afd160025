package dev.belfry.templates.shell;

import static java.util.stream.Collectors.joining;

import dev.belfry.templates.Piece;
import dev.belfry.templates.shell.Place.Quoting;
import dev.belfry.templates.syntax.Expression;
import dev.belfry.templates.values.Encoding;
import dev.belfry.templates.values.Values;
import dev.belfry.templates.values.Words;
import dev.belfry.text.InvalidValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A rendered script, which knows where each of its values stands. */
public final class ShellScript {
  /** The start of the names of the variables that hold the values. */
  public static final String VALUE_PREFIX = "BELFRY_VALUE_";

  /** The script with a variable for each value, so that bash never parses one. */
  public record Prepared(Interpreter interpreter, String text, Map<String, String> variables) {}

  private static final String BETWEEN_WORDS = " \t\n;&|()<>`";
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\w@%+=:,./-]+|\\*{3}");
  private static final Pattern OPTION_AND_MORE = Pattern.compile(" ?--?[A-Za-z][\\w-]* ");
  private static final Pattern STOPS_EARLY =
      Pattern.compile(
          "\\|&?\\s*+(head\\b(?!\\s+-[nc]\\s*-)|grep(\\s+-[\\w-]+)*?\\s+(-[A-Za-z]*[qm]\\w*|--quiet))");

  private final String marked;
  private final List<Piece.Value> values = new ArrayList<>();
  private final Interpreter interpreter;

  public ShellScript(List<Piece> pieces) {
    var script = new StringBuilder();
    for (Piece piece : pieces) {
      if (piece instanceof Piece.Value value) {
        values.add(value);
        script.append(ShellScanner.VALUE);
      } else {
        script.append(piece.text());
      }
    }
    marked = script.toString();
    interpreter = Interpreter.of(marked);
    if (!values.isEmpty()) {
      requireShell();
    }
  }

  /** Only in a shell's script does Belfry know how to keep a value as text. */
  public void requireShell() {
    if (interpreter.shell() == null) {
      throw new InvalidValue(
          "a script that is not run by a shell cannot hold templates",
          "pass each value in env, and put {% raw %} and {% endraw %} around the script's own braces");
    }
  }

  public Prepared prepare() {
    if (values.isEmpty()) {
      return new Prepared(interpreter, marked, Map.of());
    }
    Numbers.refuseHiddenCommands(marked, values);
    var numbers = new Numbers(marked);
    ShellScanner.Scan scan = ShellScanner.scan(marked);
    Map<String, String> variables = new HashMap<>();
    Stream<Edit> expansions =
        eachValue(
            scan,
            (value, place) -> {
              numbers.require(value, place);
              return expansion(value, place, variables);
            });
    return new Prepared(
        interpreter,
        Edit.applyAll(marked, Stream.concat(scan.edits().stream(), expansions)),
        variables);
  }

  /** For people to read: each value is in its place, quoted as it would have to be there. */
  public String display() {
    return values.isEmpty()
        ? marked
        : Edit.applyAll(marked, eachValue(ShellScanner.scan(marked), ShellScript::literal));
  }

  /** Refuses what would be wrong whatever values take the place of these samples. */
  public void checkSamples() {
    if (values.isEmpty()) {
      return;
    }
    var numbers = new Numbers(marked);
    List<Place> places = ShellScanner.scan(marked).places();
    for (int index = 0; index < values.size(); index++) {
      Piece.Value value = values.get(index);
      Place place = places.get(index);
      if (value.value() instanceof Words) {
        requireAlone(value, place);
      } else if (value.encoding() == Encoding.JOINED && place.quoting() == Quoting.NONE) {
        throw new InvalidValue(
            value + " would be one word, though it looks like several",
            "for a word for each item, write | words; for one word, put it in quotes");
      } else if (place.quoting() == Quoting.NONE && holdsOptionAndMore(value)) {
        throw new InvalidValue(
            value + " would be one word, though it looks like several",
            "for several, write them between {% if … %} and {% endif %}; for one word, put it in quotes");
      } else if (!Values.isText(value.value()) || value.text().matches("\\d{4}-\\d\\d-\\d\\d.*")) {
        numbers.require(value, place);
      }
    }
  }

  /** As in {@code '--limit ' ~ n}. */
  private static boolean holdsOptionAndMore(Piece.Value value) {
    return value
        .expression()
        .sources()
        .anyMatch(
            source ->
                source instanceof Expression.Literal literal
                    && literal.value() instanceof String text
                    && OPTION_AND_MORE.matcher(text).lookingAt());
  }

  /**
   * A stage of a pipe that stops reading early, such as {@code head}. The stage before it then dies
   * of SIGPIPE, but only once it has more to say than a pipe holds.
   */
  public Optional<String> earlyReader() {
    if (!interpreter.failsWithAnyStage()
        || marked.contains("+o pipefail")
        || !STOPS_EARLY.matcher(marked).find()) {
      return Optional.empty();
    }
    for (int pipe : ShellScanner.scan(marked).pipes()) {
      Matcher reader =
          STOPS_EARLY.matcher(marked).region(pipe, Math.min(marked.length(), pipe + 200));
      if (reader.lookingAt() && !isHarmless(pipe)) {
        return Optional.of(reader.group(1));
      }
    }
    return Optional.empty();
  }

  /** It follows a short {@code echo}, or its failure is allowed for. */
  private boolean isHarmless(int pipe) {
    String before = marked.substring(Math.max(0, pipe - 200), pipe);
    String after = StringUtils.substringBefore(StringUtils.mid(marked, pipe, 200), "\n");
    return before.matches("(?s).*\\b(echo|printf)\\s[^|;&(\\n]*")
        || after.matches(".*\\|\\|\\s*(true|:).*");
  }

  private Stream<Edit> eachValue(
      ShellScanner.Scan scan, BiFunction<Piece.Value, Place, String> text) {
    List<Edit> edits = new ArrayList<>();
    for (Place place : scan.places()) {
      edits.add(new Edit(place.at(), place.at() + 1, text.apply(values.get(edits.size()), place)));
    }
    return edits.stream();
  }

  private String expansion(Piece.Value value, Place place, Map<String, String> variables) {
    if (value.value() instanceof Words words && !isComment(place)) {
      requireAlone(value, place);
      return words.items().isEmpty()
          ? "${" + variable("", variables) + "}"
          : words.items().stream()
              .map(item -> oneWord(variable(item, variables)))
              .collect(joining(" "));
    }
    if (place.quoting() == Quoting.RANGE) {
      return value.text();
    }
    String name = variable(value.text(), variables);
    String word =
        value.encoding() == Encoding.OMITTED || place.quoting() == Quoting.ARITHMETIC
            ? "${" + name + "}"
            : oneWord(name);
    return switch (place.quoting()) {
      case SINGLE -> "'" + word + "'";
      case ESCAPES -> "'" + word + "$'";
      default -> word;
    };
  }

  private static String variable(String text, Map<String, String> variables) {
    String name = VALUE_PREFIX + variables.size();
    variables.put(name, text);
    return name;
  }

  /** This form is one word both inside and outside double quotes. */
  private static String oneWord(String name) {
    return "${" + name + "+\"$" + name + "\"}";
  }

  private void requireAlone(Piece.Value words, Place place) {
    int at = place.at();
    boolean isAlone =
        place.quoting() == Quoting.NONE
            && (at == 0 || BETWEEN_WORDS.indexOf(marked.charAt(at - 1)) >= 0)
            && (at + 1 == marked.length() || BETWEEN_WORDS.indexOf(marked.charAt(at + 1)) >= 0);
    if (!isAlone && !isComment(place)) {
      throw new InvalidValue(
          words + " must stand by itself, outside any quotes",
          "for one word, write | join(' ') in quotes; for an array, write name=({{ … | words }})");
    }
  }

  private static boolean isComment(Place place) {
    return place.quoting() == Quoting.COMMENT;
  }

  private static String literal(Piece.Value value, Place place) {
    String text = value.text();
    return switch (place.quoting()) {
      case NONE, OPERAND ->
          value.value() instanceof Words words
              ? words.items().stream().map(ShellScript::quoted).collect(joining(" "))
              : value.encoding() == Encoding.OMITTED ? "" : quoted(text);
      case DOUBLE -> text.replaceAll("[\\\\$`\"]", "\\\\$0");
      case HEREDOC -> text.replaceAll("[\\\\$`]", "\\\\$0");
      case SINGLE -> text.replace("'", "'\\''");
      case ESCAPES -> text.replaceAll("[\\\\']", "\\\\$0");
      case COMMENT -> text.replace('\n', ' ');
      case VERBATIM, ARITHMETIC, RANGE -> text;
    };
  }

  private static String quoted(String word) {
    return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}

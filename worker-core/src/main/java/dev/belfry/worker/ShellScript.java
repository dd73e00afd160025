package dev.belfry.worker;

import static java.util.stream.Collectors.joining;

import dev.belfry.model.template.Piece;
import dev.belfry.model.text.InvalidValue;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A rendered script in which each value is a variable, never text that bash could parse. */
record ShellScript(String text, Map<String, String> variables) {
  /**
   * Bash runs a command inside an array's subscript wherever it takes a variable for a number or a
   * name.
   */
  private static final Pattern COMMAND_IN_SUBSCRIPT =
      Pattern.compile("(?s)\\w\\[.*?(\\$\\(|`|\\$\\{[ |])");

  private static final String SLICE = "\\$\\{(\\w+(\\[[^\\]]*+])?|[@*]):(?![-=+?])";
  private static final Pattern EVALUATES_VARIABLES =
      Pattern.compile(
          "\\(\\(|\\$\\[|\\$\\{!|\\s-(eq|ne|lt|le|gt|ge|v)\\s|\\b(let|unset)\\s|\\b(declare|typeset|local)\\s+-\\w*[in]|\\w\\[[^\\]@*]|"
              + SLICE);

  private static final String COMPARISON = "-(eq|ne|lt|le|gt|ge)";
  private static final Pattern DOUBLE_BRACKETS = Pattern.compile("\\[\\[\\s[^\\n]*?\\s]]");
  private static final Pattern COMPARED =
      Pattern.compile(
          "\\x00(?=[\"']?\\s+" + COMPARISON + "\\s)|\\s" + COMPARISON + "\\s+[\"']?\\x00");
  private static final Pattern SLICED = Pattern.compile(SLICE + "[^}]*+");

  static ShellScript of(List<Piece> pieces) {
    List<String> values =
        pieces.stream().filter(Piece.Value.class::isInstance).map(Piece::text).toList();
    String marked =
        pieces.stream()
            .map(
                piece ->
                    piece instanceof Piece.Value
                        ? String.valueOf(ShellQuoting.VALUE)
                        : piece.text())
            .collect(joining());
    if (values.stream().anyMatch(value -> COMMAND_IN_SUBSCRIPT.matcher(value).find())
        && EVALUATES_VARIABLES.matcher(marked).find()) {
      throw new InvalidValue(
          "a value looks like a command in an array's subscript, which this script's arithmetic could run");
    }
    Map<String, String> variables = new HashMap<>();
    BitSet numbers = placesOfNumbers(marked);
    int place = -1;
    for (String value : values) {
      place = marked.indexOf(ShellQuoting.VALUE, place + 1);
      if (numbers.get(place)) {
        ShellQuoting.requireWholeNumber(value);
      }
      variables.put(ShellQuoting.variable(variables.size()), value);
    }
    return new ShellScript(
        values.isEmpty() ? marked : new ShellQuoting(marked, values).rewrite(), variables);
  }

  /**
   * Outside {@code (( ))}, bash also evaluates a slice's bounds, and what {@code [[ ]]} compares as
   * numbers.
   */
  private static BitSet placesOfNumbers(String marked) {
    var places = new BitSet();
    SLICED.matcher(marked).results().forEach(slice -> places.set(slice.start(), slice.end()));
    DOUBLE_BRACKETS
        .matcher(marked)
        .results()
        .flatMap(test -> COMPARED.matcher(marked).region(test.start(), test.end()).results())
        .forEach(operand -> places.set(operand.end() - 1));
    return places;
  }
}

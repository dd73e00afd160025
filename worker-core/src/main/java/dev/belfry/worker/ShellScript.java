package dev.belfry.worker;

import static java.util.stream.Collectors.joining;

import dev.belfry.model.template.Piece;
import dev.belfry.model.text.InvalidValue;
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

  private static final Pattern EVALUATES_VARIABLES =
      Pattern.compile(
          "\\(\\(|\\$\\[|\\$\\{!|\\s-(eq|ne|lt|le|gt|ge|v)\\s|\\b(let|unset)\\s|\\b(declare|typeset|local)\\s+-\\w*[in]|\\w\\[[^\\]@*]|\\$\\{\\w+:[^-=+?]");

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
    for (String value : values) {
      variables.put(ShellQuoting.variable(variables.size()), value);
    }
    return new ShellScript(
        values.isEmpty() ? marked : new ShellQuoting(marked, values).rewrite(), variables);
  }
}

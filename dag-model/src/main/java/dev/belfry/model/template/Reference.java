package dev.belfry.model.template;

import dev.belfry.model.text.InvalidValue;
import dev.belfry.model.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A name that a template reads, with the keys below it as far as they are written out: {@code
 * outputs.extract.path} is three steps, and {@code outputs[name]} one.
 *
 * @param guarded whether its expression provides for its absence, as with {@code default}
 */
public record Reference(List<String> path, boolean guarded) {
  private static final String NAME = "[\\p{L}_][\\p{L}\\p{M}\\p{Nd}_]*+";
  private static final String QUOTED = "'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"";
  private static final Pattern STEP =
      Pattern.compile("\\G(?:\\.(" + NAME + ")(?!\\s*\\()|\\[\\s*(" + QUOTED + ")\\s*])");
  private static final Pattern TOKEN =
      Pattern.compile(
          QUOTED
              + "|\\d[\\w.]*|(?<before>[.|]\\s*|\\bis\\s+(?:not\\s+)?)?(?<name>"
              + NAME
              + ")(?<keyword>\\s*=(?!=))?");
  private static final Pattern GUARD =
      Pattern.compile("\\|\\s*(default|d)\\b|\\bis\\s+(not\\s+)?(un)?defined\\b|\\b(if|or)\\b");
  private static final Set<String> WORDS =
      Set.of(
          "and", "or", "not", "in", "is", "if", "else", "true", "false", "none", "null", "True",
          "False", "None", "range");

  static final Pattern PLAIN_PATH = Pattern.compile(NAME + "(?:\\." + NAME + ")*+");

  public String root() {
    return path.get(0);
  }

  @Override
  public String toString() {
    return String.join(".", path);
  }

  static String withoutStrings(String expression) {
    return expression.replaceAll(QUOTED, "''");
  }

  static boolean isWord(String name) {
    return WORDS.contains(name);
  }

  /** The references in one expression. The names of its filters go to {@code filters}. */
  static List<Reference> in(String expression, Consumer<String> filters) {
    boolean guarded = GUARD.matcher(withoutStrings(expression)).find();
    List<Reference> found = new ArrayList<>();
    Matcher token = TOKEN.matcher(expression);
    while (token.find()) {
      String name = token.group("name");
      String before = token.group("before");
      if (before != null && before.startsWith("|")) {
        filters.accept(name);
      } else if (name != null
          && before == null
          && token.group("keyword") == null
          && !isWord(name)) {
        List<String> path = new ArrayList<>(List.of(name));
        Matcher step = STEP.matcher(expression).region(token.end(), expression.length());
        while (step.find()) {
          path.add(
              step.group(1) != null
                  ? step.group(1)
                  : step.group(2).substring(1, step.group(2).length() - 1));
        }
        found.add(new Reference(path, guarded));
      }
    }
    return found;
  }

  /** Follows the path as far as it leads through mappings. */
  @Nullable Object resolve(Map<String, @Nullable Object> values) {
    Object value = values;
    for (int step = 0; step < path.size(); step++) {
      if (!(value instanceof Map<?, ?> map) || !map.containsKey(path.get(step))) {
        throw missing(step, value);
      }
      value = map.get(path.get(step));
    }
    return value;
  }

  private InvalidValue missing(int step, @Nullable Object parent) {
    String name = String.join(".", path.subList(0, step + 1));
    List<String> known =
        parent instanceof Map<?, ?> map
            ? map.keySet().stream().map(String::valueOf).toList()
            : List.of();
    String hint =
        switch (root()) {
          case "secrets" ->
              "set BELFRY_SECRET_"
                  + path.get(step)
                  + " on the worker, or put a file of that name in its secrets folder";
          case "vars" -> "set BELFRY_VAR_" + path.get(step) + " on the worker";
          default ->
              Spelling.hint(path.get(step), known)
                  .orElse(root().equals("outputs") ? "that task did not write it" : null);
        };
    return new InvalidValue("the template uses " + name + ", which has no value", hint);
  }
}

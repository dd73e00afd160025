package dev.belfry.templates.format;

import dev.belfry.templates.values.Anything;
import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Comparison;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.None;
import dev.belfry.templates.values.Printing;
import dev.belfry.templates.values.Sequence;
import dev.belfry.templates.values.Texts;
import dev.belfry.templates.values.Values;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A value as Python would write it in a program, for {@code %r}, {@code !r} and {@code pprint}. */
public record Repr(Budget budget, boolean sortsKeys) {
  private static final Set<Byte> UNPRINTABLE =
      Set.of(
          Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.PRIVATE_USE,
          Character.UNASSIGNED,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR,
          Character.SPACE_SEPARATOR);

  /** By the letter of a format: {@code s} for its text, {@code r}, or {@code a} for only ASCII. */
  static String converted(Object value, char conversion, Budget budget) {
    if (conversion == 's') {
      return new Printing(budget).text(value);
    }
    var out = new StringBuilder();
    new Repr(budget, false)
        .of(value)
        .codePoints()
        .forEach(
            letter ->
                budget.append(
                    out,
                    conversion == 'a' && letter > '~'
                        ? escape(letter)
                        : Character.toString(letter)));
    return out.toString();
  }

  static String character(Object value) {
    if (Values.isText(value)
        ? Texts.length(Values.text(value)) != 1
        : !Character.isValidCodePoint(Values.count(value))) {
      throw Fault.value("<> is not one character", value);
    }
    return Values.isText(value) ? Values.text(value) : Character.toString(Values.count(value));
  }

  String of(Object value) {
    var out = new StringBuilder();
    write(value, out, 0);
    return out.toString();
  }

  /** A mapping's pairs, or the items of anything else. */
  List<Object> itemsOf(Object container) {
    if (!(container instanceof Map<?, ?>)) {
      return Values.items(container, budget);
    }
    List<Object> pairs = new ArrayList<>(Values.pairs(container, budget));
    if (sortsKeys) {
      pairs.sort(new Comparison(budget)::order);
    }
    return pairs;
  }

  /** What opens and closes it, if it holds other values. */
  static Optional<List<String>> bracketsOf(Object value) {
    if (Sequence.isTuple(value)) {
      return Optional.of(List.of("(", ((List<?>) value).size() == 1 ? ",)" : ")"));
    }
    return value instanceof Map<?, ?>
        ? Optional.of(List.of("{", "}"))
        : Sequence.isList(value) ? Optional.of(List.of("[", "]")) : Optional.empty();
  }

  private void write(Object value, StringBuilder out, int depth) {
    budget.visit(depth);
    List<String> brackets = bracketsOf(value).orElse(null);
    if (brackets == null) {
      budget.append(out, scalar(value));
      return;
    }
    out.append(brackets.get(0));
    String separator = "";
    for (Object item : itemsOf(value)) {
      out.append(separator);
      if (value instanceof Map<?, ?> && item instanceof List<?> pair) {
        write(pair.get(0), out, depth + 1);
        write(pair.get(1), out.append(": "), depth + 1);
      } else {
        write(item, out, depth + 1);
      }
      separator = ", ";
    }
    out.append(brackets.get(1));
  }

  private String scalar(Object value) {
    if (value instanceof Boolean flag) {
      return flag ? "True" : "False";
    }
    if (value instanceof Number || value instanceof Anything) {
      return new Printing(budget).text(value);
    }
    return value == None.NONE ? "None" : quoted(Values.plainText(value));
  }

  private String quoted(String text) {
    budget.spendOnText(text.length());
    char quote = text.contains("'") && !text.contains("\"") ? '"' : '\'';
    var out = new StringBuilder().append(quote);
    for (int letter : text.codePoints().toArray()) {
      int simple = "\\\n\r\t".indexOf(letter);
      if (simple >= 0 || letter == quote) {
        out.append('\\').append(simple >= 0 ? "\\nrt".charAt(simple) : quote);
      } else if (letter != ' ' && UNPRINTABLE.contains((byte) Character.getType(letter))) {
        budget.append(out, escape(letter));
      } else {
        out.appendCodePoint(letter);
      }
    }
    return out.append(quote).toString();
  }

  private static String escape(int letter) {
    String prefix = letter <= 0xff ? "\\x" : letter <= 0xffff ? "\\u" : "\\U";
    return prefix
        + HexFormat.of().toHexDigits(letter, letter <= 0xff ? 2 : letter <= 0xffff ? 4 : 8);
  }
}

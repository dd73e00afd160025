package dev.belfry.templates.values;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes JSON within a budget. A list can hold another twice, so its text may be vastly larger than
 * it is.
 */
public final class JsonText {
  /** How it is spelt. */
  public enum Style {
    COMPACT,
    /**
     * As Jinja's {@code tojson}: spaces, sorted keys, and nothing but ASCII that is safe in HTML.
     */
    JINJA
  }

  private final Printing printing;
  private final Budget budget;
  private final Style style;
  private final @Nullable String indent;
  private final StringBuilder out = new StringBuilder();

  public JsonText(Printing printing, Style style, @Nullable String indent) {
    this.printing = printing;
    this.budget = printing.budget();
    this.style = style;
    this.indent = indent;
  }

  public String write(Object value) {
    write(value, 0);
    return out.toString();
  }

  private void write(Object value, int depth) {
    budget.visit(depth);
    if (value instanceof Map<?, ?>) {
      List<Object> pairs = new ArrayList<>(Values.pairs(value, budget));
      if (style == Style.JINJA) {
        pairs.sort(new Comparison(budget)::order);
      }
      container("{", pairs, "}", depth, pair -> entry((List<?>) pair, depth));
    } else if (value instanceof List<?>) {
      container("[", Values.items(value, budget), "]", depth, item -> write(item, depth + 1));
    } else if (Values.isText(value) || value instanceof Duration) {
      string(printing.text(value));
    } else if (value instanceof Double number && !Double.isFinite(number)) {
      throw Fault.value("JSON cannot hold <>", value);
    } else {
      budget.append(out, scalar(value));
    }
  }

  private String scalar(Object value) {
    if (value instanceof Undefined) {
      throw Fault.expected("a value", value);
    }
    return value == None.NONE ? "null" : printing.text(value);
  }

  private void entry(List<?> pair, int depth) {
    string(scalar(pair.get(0)));
    out.append(style == Style.JINJA ? ": " : ":");
    write(pair.get(1), depth + 1);
  }

  private void container(
      String opener, List<Object> items, String closer, int depth, Consumer<Object> writeItem) {
    String separator = "";
    out.append(opener);
    for (Object item : items) {
      out.append(separator);
      newLine(depth + 1);
      writeItem.accept(item);
      separator = style == Style.JINJA && indent == null ? ", " : ",";
    }
    if (!items.isEmpty()) {
      newLine(depth);
    }
    out.append(closer);
  }

  private void newLine(int depth) {
    if (indent != null) {
      out.append('\n');
      for (int level = 0; level < depth; level++) {
        budget.append(out, indent);
      }
    }
  }

  private void string(String text) {
    budget.spendOnText(text.length());
    out.append('"');
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      int simple = "\"\\\b\f\n\r\t".indexOf(letter);
      if (simple >= 0) {
        out.append('\\').append("\"\\bfnrt".charAt(simple));
      } else if (letter < ' '
          || (style == Style.JINJA && (letter > '~' || "<>&'".indexOf(letter) >= 0))) {
        budget.append(out, "\\u" + HexFormat.of().toHexDigits(letter));
      } else {
        out.append(letter);
      }
    }
    Budget.requireTextFits(out.append('"').length());
  }
}

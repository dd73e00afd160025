package dev.belfry.templates.format;

import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Sequence;
import dev.belfry.templates.values.Values;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Python's {@code '%05d' % n}. */
public final class PercentFormat {
  private static final Pattern FIELD =
      Pattern.compile(
          "(?s)%(?:\\((?<key>[^()]*+)\\))?(?<flags>[-+ #0]*+)(?<width>\\*|\\d*+)(?:\\.(?<precision>\\*|\\d*+))?[hlL]?(?<type>.?)");

  private final Object format;
  private final Object values;
  private final Budget budget;
  private final Deque<Object> unused;

  private PercentFormat(Object format, Object values, Budget budget) {
    this.format = format;
    this.values = values;
    this.budget = budget;
    this.unused =
        new ArrayDeque<>(Sequence.isTuple(values) ? Values.items(values, budget) : List.of(values));
  }

  /** The values are a tuple, a mapping for named fields, or a single one. */
  public static String apply(Object format, Object values, Budget budget) {
    return new PercentFormat(format, values, budget).write();
  }

  private String write() {
    String text = Values.plainText(format);
    var out = new StringBuilder();
    int done = 0;
    for (Matcher field = FIELD.matcher(text); field.find(); done = field.end()) {
      budget.append(out, text.substring(done, field.start()));
      budget.append(out, field.group().equals("%%") ? "%" : field(field));
    }
    budget.append(out, text.substring(done));
    if (!unused.isEmpty() && !(values instanceof Map<?, ?>) && !Sequence.isList(values)) {
      throw Fault.value("<> has too few places for its values", format);
    }
    return out.toString();
  }

  private String field(Matcher field) {
    String flags = field.group("flags");
    int width = size(field.group("width"));
    int precision =
        field.group("precision") == null ? -1 : Math.max(0, size(field.group("precision")));
    char type = field.group("type").isEmpty() ? '%' : field.group("type").charAt(0);
    if ("sracdiuoxXeEfFgG".indexOf(type) < 0) {
      throw Fault.value("<> has a % that is no format", format).hint("for a % sign, write %%");
    }
    Object value = field.group("key") == null ? next() : named(field.group("key"));
    boolean left = flags.contains("-") || width < 0;
    boolean zeros = flags.contains("0") && !left && "srac".indexOf(type) < 0;
    var spec =
        new FormatSpec(
            zeros ? "0" : " ",
            left ? '<' : zeros ? '=' : '>',
            flags.contains("+") ? '+' : flags.contains(" ") ? ' ' : '-',
            flags.contains("#"),
            Math.abs(width),
            FormatSpec.UNSET,
            type == 'c' ? -1 : precision,
            type);
    return switch (type) {
      case 's', 'r', 'a' -> spec.text(Repr.converted(value, type, budget), budget);
      case 'c' -> spec.text(Repr.character(value), budget);
      case 'd', 'i', 'u' -> spec.whole(Numerals.truncated(value), budget);
      case 'o', 'x', 'X' -> spec.whole(Values.whole(value), budget);
      default -> spec.decimal(Values.decimal(value), budget);
    };
  }

  private int size(String written) {
    return written.equals("*") ? Values.count(next()) : FormatSpec.size(written);
  }

  private Object next() {
    if (unused.isEmpty()) {
      throw Fault.value("<> has more places than it has values", format);
    }
    return unused.removeFirst();
  }

  private Object named(String key) {
    Map<?, ?> mapping = Values.mapping(values);
    unused.clear();
    if (!mapping.containsKey(key)) {
      throw Fault.value("<> has no value for <>", values, key);
    }
    return Values.of(mapping.get(key));
  }
}

package dev.belfry.templates.format;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Moment;
import dev.belfry.templates.values.Printing;
import dev.belfry.templates.values.Values;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Python's {@code '{:>8}'.format(x)}. */
public final class BraceFormat {
  private static final Pattern PART =
      Pattern.compile(
          "\\{\\{|}}|\\{(?<name>\\w*+)(?:!(?<conversion>[sra]))?(?::(?<spec>[^{}]*+(?:\\{\\w*+}[^{}]*+){0,4}))?}|[{}]");
  private static final Pattern SPEC =
      Pattern.compile(
          "(?s)(?:(?<fill>.)?(?<align>[<>=^]))?(?<sign>[-+ ])?(?<alternate>#)?(?<zero>0)?(?<width>\\d*+)(?<grouping>[,_])?(?:\\.(?<precision>\\d++))?(?<type>[bcdeEfFgGosxX%])?");

  private final Object format;
  private final List<Object> positional;
  private final Map<String, Object> named;
  private final Budget budget;
  private int unnumbered;
  private boolean hasNumbered;

  public BraceFormat(
      Object format, List<Object> positional, Map<String, Object> named, Budget budget) {
    this.format = format;
    this.positional = positional;
    this.named = named;
    this.budget = budget;
  }

  public String write() {
    return fill(Values.plainText(format));
  }

  private String fill(String text) {
    var out = new StringBuilder();
    int done = 0;
    for (Matcher part = PART.matcher(text); part.find(); done = part.end()) {
      budget.append(out, text.substring(done, part.start()));
      budget.append(out, part(part));
    }
    budget.append(out, text.substring(done));
    return out.toString();
  }

  private String part(Matcher part) {
    if (part.group("name") == null) {
      if (part.group().length() == 1) {
        throw Fault.value("<> has a brace that is not part of a field", format)
            .hint("a field is like {}, {0}, {name} or {:>8}; for a brace itself, write two");
      }
      return part.group().substring(1);
    }
    Object value = argument(part.group("name"));
    String conversion = part.group("conversion");
    return formatted(
        conversion == null ? value : Repr.converted(value, conversion.charAt(0), budget),
        fill(requireNonNullElse(part.group("spec"), "")));
  }

  private Object argument(String name) {
    Object value = named.get(name);
    if (name.chars().allMatch(Character::isDigit)) {
      hasNumbered |= !name.isEmpty();
      int index = name.isEmpty() ? unnumbered++ : FormatSpec.size(name);
      value = index < positional.size() ? positional.get(index) : null;
    }
    if (value == null || (hasNumbered && unnumbered > 0)) {
      throw Fault.value("the fields of <> do not match its values", format);
    }
    return value;
  }

  private String formatted(Object value, String written) {
    if (written.isEmpty()) {
      return new Printing(budget).text(value);
    }
    // A time has no width, and takes a format of its own.
    if (value instanceof Moment moment) {
      return Strftime.format(moment.inUtc(), written, format, budget);
    }
    Matcher match = SPEC.matcher(written);
    if (!match.matches()) {
      throw Fault.value("<> has a field whose format is wrong", format);
    }
    FormatSpec spec = specOf(match, Values.isText(value));
    if (!fits(spec, value)) {
      throw Fault.type("<> has a field whose format does not fit <>", format, value);
    }
    if (Values.isText(value)) {
      return spec.text(Values.text(value), budget);
    }
    if (spec.type() == 'c') {
      return spec.text(Repr.character(value), budget);
    }
    return isWhole(spec, value)
        ? spec.whole(Values.whole(value), budget)
        : spec.decimal(Values.decimal(value), budget);
  }

  private static FormatSpec specOf(Matcher match, boolean forText) {
    boolean zeros = match.group("zero") != null;
    char align = letter(match, "align");
    return new FormatSpec(
        requireNonNullElse(match.group("fill"), zeros ? "0" : " "),
        align != FormatSpec.UNSET || forText ? align : zeros ? '=' : '>',
        letter(match, "sign"),
        match.group("alternate") != null,
        FormatSpec.size(match.group("width")),
        letter(match, "grouping"),
        match.group("precision") == null ? -1 : FormatSpec.size(match.group("precision")),
        letter(match, "type"));
  }

  private static boolean fits(FormatSpec spec, Object value) {
    boolean isBare =
        spec.sign() == FormatSpec.UNSET && spec.grouping() == FormatSpec.UNSET && !spec.alternate();
    if (Values.isText(value)) {
      return isBare && spec.align() != '=' && isOneOf(spec, "s");
    }
    if (isWhole(spec, value)) {
      return spec.precision() < 0
          && (spec.type() != 'c' || isBare)
          && (spec.grouping() != ',' || isOneOf(spec, "d"));
    }
    return Values.isNumber(value) && isOneOf(spec, "eEfFgG%");
  }

  private static boolean isWhole(FormatSpec spec, Object value) {
    return Values.isWhole(value) && isOneOf(spec, "bcdoxX");
  }

  private static boolean isOneOf(FormatSpec spec, String types) {
    return spec.type() == FormatSpec.UNSET || types.indexOf(spec.type()) >= 0;
  }

  private static char letter(Matcher match, String group) {
    return match.group(group) == null ? FormatSpec.UNSET : match.group(group).charAt(0);
  }
}

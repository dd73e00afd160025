package dev.belfry.templates.builtins;

import dev.belfry.templates.format.BraceFormat;
import dev.belfry.templates.values.Anything;
import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Encoded;
import dev.belfry.templates.values.Encoding;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Moment;
import dev.belfry.templates.values.Sequence;
import dev.belfry.templates.values.Texts;
import dev.belfry.templates.values.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** Python's methods of text. */
final class TextMethods {
  static final List<Builtin> ALL =
      List.of(
          method("upper", call -> Texts.upper(call.text())),
          method("lower", call -> Texts.lower(call.text())),
          method("title", call -> title(call.text())),
          method("capitalize", call -> capitalize(call.text())),
          method("strip(chars?)", call -> strip(call, call.text())),
          method("lstrip(chars?)", call -> Texts.stripStart(call.text(), stripped(call))),
          method("rstrip(chars?)", call -> Texts.stripEnd(call.text(), stripped(call))),
          method("split(sep?, maxsplit?)", call -> split(call, UnaryOperator.identity())),
          method("rsplit(sep?, maxsplit?)", TextMethods::splitFromEnd),
          method(
              "splitlines(keepends?)",
              call -> Texts.lines(call.text(), call.flag("keepends", false), call.budget())),
          method("partition(sep)", call -> partition(call, false)),
          method("rpartition(sep)", call -> partition(call, true)),
          method("replace(old?, new?, count?, *)", TextMethods::replace),
          method("startswith(prefix)", call -> any(call, "prefix", call.text()::startsWith)),
          method("endswith(suffix)", call -> any(call, "suffix", call.text()::endsWith)),
          method(
              "removeprefix(prefix)",
              call -> Strings.CS.removeStart(call.text(), call.text("prefix"))),
          method(
              "removesuffix(suffix)",
              call -> Strings.CS.removeEnd(call.text(), call.text("suffix"))),
          method("find(part)", call -> Values.of(find(call, call.text("part"), false))),
          method("rfind(part)", call -> Values.of(find(call, call.text("part"), true))),
          method("zfill(width)", TextMethods::fillWithZeros),
          method("ljust(width, fillchar?)", call -> call.text() + padding(call)),
          method("rjust(width, fillchar?)", call -> padding(call) + call.text()),
          method("center(width, fillchar?)", call -> center(call, call.text(), fill(call))),
          method("isdigit", call -> all(call, TextMethods::isDigit)),
          method("isalpha", call -> all(call, Character::isLetter)),
          method("isalnum", call -> all(call, letter -> letter != '_' && Texts.isInWord(letter))),
          method("isspace", call -> all(call, Texts::isSpace)),
          method("islower", call -> hasOnlyCase(call.text(), Character::isLowerCase)),
          method("isupper", call -> hasOnlyCase(call.text(), Character::isUpperCase)),
          method(
              "join(items)",
              call ->
                  joined(
                      call,
                      call.text(),
                      Values.items(call.argument("items"), call.budget()),
                      Values::text)),
          method("format(*)", TextMethods::format));

  private TextMethods() {}

  private static Builtin method(String signature, Function<Call, Object> body) {
    return Builtin.of(
        signature,
        call -> {
          Values.plainText(call.subject());
          return body.apply(call);
        });
  }

  private static String title(String text) {
    return Texts.recase(text, at -> at == 0 || !Texts.isCased(text.codePointBefore(at)));
  }

  static String capitalize(String text) {
    return Texts.recase(text, at -> at == 0);
  }

  static String strip(Call call, String text) {
    IntPredicate stripped = stripped(call);
    return Texts.stripEnd(Texts.stripStart(text, stripped), stripped);
  }

  private static IntPredicate stripped(Call call) {
    return call.optional("chars").isEmpty()
        ? Texts::isSpace
        : call.text("chars").codePoints().boxed().collect(Collectors.toSet())::contains;
  }

  /**
   * @param turn applied to the text and the separator before they are split
   */
  private static List<String> split(Call call, UnaryOperator<String> turn) {
    String text = turn.apply(call.text());
    int most = call.count("maxsplit", -1);
    if (call.optional("sep").isEmpty()) {
      return Texts.words(text, Texts::isSpace, most, call.budget());
    }
    return split(text, turn.apply(separator(call)), most, call.budget());
  }

  private static List<String> split(String text, String separator, int most, Budget budget) {
    budget.spendOnSearch(text, separator);
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int at = text.indexOf(separator);
        at >= 0 && parts.size() != most;
        at = text.indexOf(separator, start)) {
      budget.spend(1);
      parts.add(text.substring(start, at));
      start = at + separator.length();
    }
    parts.add(text.substring(start));
    return parts;
  }

  private static List<String> splitFromEnd(Call call) {
    List<String> parts = split(call, StringUtils::reverse);
    parts.replaceAll(StringUtils::reverse);
    Collections.reverse(parts);
    return parts;
  }

  private static Object partition(Call call, boolean atLast) {
    String text = call.text();
    String separator = separator(call);
    call.budget().spendOnSearch(text, separator);
    int at = atLast ? text.lastIndexOf(separator) : text.indexOf(separator);
    if (at < 0) {
      return Sequence.tuple(atLast ? List.of("", "", text) : List.of(text, "", ""));
    }
    return Sequence.tuple(
        List.of(text.substring(0, at), separator, text.substring(at + separator.length())));
  }

  private static String separator(Call call) {
    if (call.text("sep").isEmpty()) {
      throw Fault.value("the separator is empty", call.argument("sep"));
    }
    return call.text("sep");
  }

  /** A time has a method of the same name, which takes only named arguments. */
  private static Object replace(Call call) {
    if (call.subject() instanceof Moment moment && call.positional().isEmpty()) {
      return TimeFunctions.replace(moment, call.named());
    }
    Builtins.filter("replace").requireFit(call.positional().size(), call.named().keySet());
    return replace(call, call.text(), call.text("old"), call.text("new"));
  }

  static String replace(Call call, String text, String old, String replacement) {
    int most = call.count("count", -1);
    if (!old.isEmpty()) {
      return call.join(replacement, split(text, old, most, call.budget()));
    }
    // Empty text is found before each character, and at the end.
    List<String> letters = new ArrayList<>(List.of(""));
    String head = most < 0 ? text : Texts.head(text, Math.max(0, most - 1));
    Values.items(head, call.budget()).forEach(letter -> letters.add(Values.text(letter)));
    letters.add(text.substring(head.length()));
    return most == 0 ? text : call.join(replacement, letters);
  }

  static Object count(Call call, String part) {
    return Values.of(
        part.isEmpty()
            ? Texts.length(call.text()) + 1
            : split(call.text(), part, -1, call.budget()).size() - 1);
  }

  static int find(Call call, String part, boolean last) {
    String text = call.text();
    call.budget().spendOnSearch(text, part);
    int at = last ? text.lastIndexOf(part) : text.indexOf(part);
    return at < 0 ? at : text.codePointCount(0, at);
  }

  private static boolean any(Call call, String name, Predicate<String> test) {
    Object given = call.argument(name);
    return (Sequence.isTuple(given) ? Values.items(given, call.budget()) : List.of(given))
        .stream().map(Values::text).map(call::print).anyMatch(test);
  }

  private static boolean all(Call call, IntPredicate test) {
    return !call.text().isEmpty() && call.text().codePoints().allMatch(test);
  }

  /** Python counts raised and circled digits too. */
  @SuppressWarnings("CharacterGetNumericValue") // Those are the characters that it is asked about.
  private static boolean isDigit(int letter) {
    return Character.isDigit(letter)
        || (Character.getType(letter) == Character.OTHER_NUMBER
            && Character.getNumericValue(letter) >= 0
            && Character.getNumericValue(letter) <= 9);
  }

  static boolean hasOnlyCase(String text, IntPredicate wanted) {
    return text.codePoints().anyMatch(wanted)
        && text.codePoints().filter(Texts::isCased).allMatch(wanted);
  }

  private static String fillWithZeros(Call call) {
    String text = call.text();
    int sign = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
    return text.substring(0, sign) + "0".repeat(room(call, text)) + text.substring(sign);
  }

  private static String padding(Call call) {
    return fill(call).repeat(room(call, call.text()));
  }

  /** Which side gets the odd space depends on the width, as in Python. */
  static String center(Call call, String text, String fill) {
    int room = room(call, text);
    int left = room / 2 + (room & call.count("width", 0) & 1);
    return fill.repeat(left) + text + fill.repeat(room - left);
  }

  private static int room(Call call, String text) {
    int width = call.given("width").map(Values::count).orElse(80);
    call.budget().spendOnText(width);
    return Math.max(0, width - Texts.length(text));
  }

  private static String fill(Call call) {
    Object fill = call.given("fillchar").orElse(" ");
    if (Texts.length(Values.text(fill)) != 1) {
      throw Fault.value("expected one character to fill with, but found <>", fill);
    }
    return Values.text(fill);
  }

  static Object joined(
      Call call, String separator, List<Object> items, Function<Object, String> textOf) {
    String text =
        call.join(
            separator,
            items.stream()
                .map(item -> item == Anything.ANY ? item.toString() : textOf.apply(item))
                .toList());
    return !separator.isEmpty() && StringUtils.containsOnly(separator, " \t")
        ? new Encoded(text, Encoding.JOINED)
        : text;
  }

  private static String format(Call call) {
    if (call.subject() instanceof Moment) {
      throw Fault.type("a time has no method format").hint("use strftime('%Y-%m-%d')");
    }
    return new BraceFormat(call.subject(), call.positional(), call.named(), call.budget()).write();
  }
}

package dev.belfry.templates.builtins;

import dev.belfry.templates.format.PercentFormat;
import dev.belfry.templates.format.PrettyPrint;
import dev.belfry.templates.format.WordWrap;
import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Encoded;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Sequence;
import dev.belfry.templates.values.Texts;
import dev.belfry.templates.values.Values;
import java.math.BigInteger;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.commons.lang3.StringUtils;

/** Jinja's filters of text. Most take any value, as it would print. */
final class TextFilters {
  static final List<Builtin> ALL =
      List.of(
          Builtin.of("string", Call::printed),
          Builtin.of("upper", call -> Texts.upper(call.printed())),
          Builtin.of("lower", call -> Texts.lower(call.printed())),
          Builtin.of("capitalize", call -> TextMethods.capitalize(call.printed())),
          Builtin.of("trim(chars?)", call -> TextMethods.strip(call, call.printed())),
          Builtin.of("center(width?)", call -> TextMethods.center(call, call.printed(), " ")),
          Builtin.of("truncate(length?, killwords?, end?, leeway?)", TextFilters::truncate),
          Builtin.of("indent(width?, first?, blank?)", TextFilters::indent),
          Builtin.of("title", TextFilters::title),
          Builtin.of(
              "replace(old, new, count?)",
              call ->
                  TextMethods.replace(
                      call,
                      call.printed(),
                      call.print(call.argument("old")),
                      call.print(call.argument("new")))),
          Builtin.of(
              "wordcount",
              call ->
                  Values.of(
                      Texts.words(
                              call.printed(), letter -> !Texts.isInWord(letter), -1, call.budget())
                          .size())),
          Builtin.of(
              "wordwrap(width?, break_long_words?, wrapstring?, break_on_hyphens?)",
              TextFilters::wrap),
          Builtin.of("format(*)", TextFilters::format),
          Builtin.of("pprint", call -> PrettyPrint.of(call.subject(), call.budget())));

  private TextFilters() {}

  /** Unlike the method, it begins a word only after a space, a hyphen or an opening bracket. */
  private static String title(Call call) {
    IntPredicate separates = letter -> Texts.isSpace(letter) || "-({[<".indexOf(letter) >= 0;
    String text = call.printed();
    var out = new StringBuilder();
    int done = 0;
    for (String word : Texts.words(text, separates, -1, call.budget())) {
      int start = text.indexOf(word, done);
      String first = Texts.head(word, 1);
      out.append(text, done, start)
          .append(Texts.upper(first))
          .append(Texts.lower(word.substring(first.length())));
      done = start + word.length();
    }
    return out.append(text, done, text.length()).toString();
  }

  private static String truncate(Call call) {
    String text = call.text();
    Object ending = call.given("end").orElse("...");
    String end = Values.plainText(ending);
    int length = call.count("length", 255);
    int leeway = call.count("leeway", 5);
    if (length < Texts.length(end)) {
      throw Fault.value("<> leaves no room for the ending", call.argument("length"));
    }
    if (leeway < 0) {
      throw Fault.value("the leeway cannot be <>", call.argument("leeway"));
    }
    if (Texts.length(text) <= length + leeway) {
      return text;
    }
    String head = Texts.head(text, length - Texts.length(end));
    return (call.flag("killwords", false) ? head : StringUtils.substringBeforeLast(head, " "))
        + (Encoded.of(call.subject()).isMarkup() ? MarkupFilters.escape(end) : end);
  }

  private static String indent(Call call) {
    String indent = indentOf(call.given("width").orElse(BigInteger.valueOf(4)), call.budget());
    List<String> lines = Texts.lines(call.text() + "\n", false, call.budget());
    var out = new StringBuilder();
    for (int index = 0; index < lines.size(); index++) {
      boolean indents =
          index == 0
              ? call.flag("first", false)
              : call.flag("blank", false) || !lines.get(index).isEmpty();
      out.append(index == 0 ? "" : "\n");
      call.budget().append(out, indents ? indent : "");
      call.budget().append(out, lines.get(index));
    }
    return out.toString();
  }

  /** Text, or a number of spaces. */
  static String indentOf(Object width, Budget budget) {
    if (Values.isText(width)) {
      return Values.text(width);
    }
    budget.spendOnText(Values.count(width));
    return " ".repeat(Math.max(0, Values.count(width)));
  }

  private static String wrap(Call call) {
    int width = call.count("width", 79);
    if (width <= 0) {
      throw Fault.value("the width cannot be <>", call.argument("width"));
    }
    String lineBreak = call.optional("wrapstring").map(Values::plainText).orElse("\n");
    var wrap =
        new WordWrap(
            width,
            call.flag("break_long_words", true),
            call.flag("break_on_hyphens", true),
            call.budget());
    return call.join(
        lineBreak,
        Texts.lines(call.text(), false, call.budget()).stream()
            .map(paragraph -> call.join(lineBreak, wrap.lines(paragraph)))
            .toList());
  }

  private static String format(Call call) {
    if (!call.positional().isEmpty() && !call.named().isEmpty()) {
      throw Fault.type("format takes arguments with names or without, but not both");
    }
    return PercentFormat.apply(
        Values.isText(call.subject()) ? call.subject() : call.printed(),
        call.named().isEmpty() ? Sequence.tuple(call.positional()) : call.named(),
        call.budget());
  }
}

package dev.belfry.console.pages;

import static java.util.stream.Collectors.joining;

import dev.belfry.templates.web.Escapes;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Shows a log as a terminal would: with its colours, and with a line that was drawn over showing
 * only what came last.
 */
public final class Screen {
  /** A stretch of text in one style, which is a list of CSS classes. */
  public record Span(String style, String text) {}

  private static final Pattern NOT_TEXT =
      Pattern.compile(Escapes.TERMINAL_CODE.pattern() + "|[\\p{Cc}&&[^\\t]]");

  private final Pen pen = new Pen();

  static String plain(String text) {
    return new Screen().write(text).stream().map(Span::text).collect(joining());
  }

  /** The style that it leaves holds for the next call. */
  List<Span> write(String text) {
    List<Span> spans = new ArrayList<>();
    int lineStart = 0;
    boolean hasReturned = false;
    Matcher code = NOT_TEXT.matcher(text);
    for (int position = 0; position < text.length(); ) {
      boolean isFound = code.find();
      int end = isFound ? code.start() : text.length();
      if (end > position) {
        if (hasReturned) {
          spans.subList(lineStart, spans.size()).clear();
          hasReturned = false;
        }
        spans.add(new Span(pen.style(), text.substring(position, end)));
      }
      position = isFound ? code.end() : end;
      switch (isFound ? code.group() : "") {
        case "\n" -> {
          spans.add(new Span(pen.style(), "\n"));
          lineStart = spans.size();
          hasReturned = false;
        }
        case "\r", "\u001b[G", "\u001b[0G", "\u001b[1G" -> hasReturned = true;
        case "\b" -> rubOut(spans.subList(lineStart, spans.size()));
        case "" -> {}
        default -> pen.obey(code.group());
      }
    }
    return joined(spans);
  }

  private static void rubOut(List<Span> line) {
    if (!line.isEmpty()) {
      Span last = line.remove(line.size() - 1);
      int end = last.text().offsetByCodePoints(last.text().length(), -1);
      if (end > 0) {
        line.add(new Span(last.style(), last.text().substring(0, end)));
      }
    }
  }

  private static List<Span> joined(List<Span> spans) {
    List<Span> joined = new ArrayList<>();
    var text = new StringBuilder();
    for (int index = 0; index < spans.size(); index++) {
      String style = spans.get(index).style();
      text.append(spans.get(index).text());
      if (index + 1 == spans.size() || !spans.get(index + 1).style().equals(style)) {
        joined.add(new Span(style, text.toString()));
        text.setLength(0);
      }
    }
    return joined;
  }
}

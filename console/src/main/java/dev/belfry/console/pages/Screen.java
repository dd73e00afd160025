package dev.belfry.console.pages;

import static java.util.stream.Collectors.joining;

import dev.belfry.templates.web.Escapes;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Shows a log as a terminal would: with its colours, and with a line that was drawn over showing
 * only what came last.
 */
public final class Screen {
  /** A stretch of text in one style, which is a list of CSS classes. */
  public record Span(String style, String text) {}

  private static final Pattern NOT_TEXT =
      Pattern.compile(Escapes.TERMINAL_CODE.pattern() + "|[\\p{Cc}&&[^\\t]]");

  /** Up, up to a line's start, or down, as several progress bars at once need. */
  private static final Pattern MOVE = Pattern.compile("\\e\\[(\\d{0,4})([AFB])");

  private final Pen pen = new Pen();
  private final List<List<Span>> lines = new ArrayList<>();
  private int row;
  private boolean isAtLineStart;

  static String plain(String text) {
    return new Screen().write(text).stream().map(Span::text).collect(joining());
  }

  /**
   * Returns what this text leaves on an empty screen. The style that it leaves holds for the next
   * call.
   */
  List<Span> write(String text) {
    lines.clear();
    moveTo(0);
    Matcher code = NOT_TEXT.matcher(text);
    int position = 0;
    while (code.find()) {
      print(text.substring(position, code.start()));
      obey(code.group());
      position = code.end();
    }
    print(text.substring(position));
    return joined();
  }

  private void print(String text) {
    if (!text.isEmpty()) {
      if (isAtLineStart) {
        lines.get(row).clear();
      }
      lines.get(row).add(new Span(pen.style(), text));
      isAtLineStart = false;
    }
  }

  private void obey(String code) {
    switch (code) {
      case "\n" -> moveTo(row + 1);
      case "\r", "\u001b[G", "\u001b[0G", "\u001b[1G" -> isAtLineStart = true;
      case "\b" -> rubOut(lines.get(row));
      default -> {
        Matcher move = MOVE.matcher(code);
        if (move.matches()) {
          int by = Math.max(1, NumberUtils.toInt(move.group(1)));
          moveTo(
              move.group(2).equals("B")
                  ? Math.min(row + by, lines.size() - 1)
                  : Math.max(0, row - by));
        } else {
          pen.obey(code);
        }
      }
    }
  }

  private void moveTo(int line) {
    row = line;
    isAtLineStart = true;
    if (row == lines.size()) {
      lines.add(new ArrayList<>());
    }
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

  /** Neighbours of one style become one span, also across lines. */
  private List<Span> joined() {
    List<Span> joined = new ArrayList<>();
    var text = new StringBuilder();
    String style = "";
    for (int index = 0; index < lines.size(); index++) {
      text.append(index == 0 ? "" : "\n");
      for (Span span : lines.get(index)) {
        if (!span.style().equals(style)) {
          joined.add(new Span(style, text.toString()));
          text.setLength(0);
          style = span.style();
        }
        text.append(span.text());
      }
    }
    joined.add(new Span(style, text.toString()));
    return joined;
  }
}

package dev.belfry.templates.shell;

import dev.belfry.text.InvalidValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A here-document whose body begins on the next line.
 *
 * @param from where its delimiter begins, with any quotes
 */
record Heredoc(String delimiter, boolean isQuoted, boolean stripsTabs, int from, int to) {
  private static final Pattern OPENER =
      Pattern.compile(
          "<<(-?)[ \\t]*+((?:'[^'\\n]*+'|\"[^\"\\n]*+\"|\\\\.|[^\\s;&|<>()'\"\\\\])++)");

  static Optional<Heredoc> openedAt(String script, int at, int end) {
    Matcher opener = OPENER.matcher(script).region(at, end);
    if (!opener.lookingAt()) {
      return Optional.empty();
    }
    String word = opener.group(2);
    if (word.indexOf(ShellScanner.VALUE) >= 0) {
      throw new InvalidValue("a value cannot be the delimiter of a here-document");
    }
    String delimiter = word.replaceAll("['\"\\\\]", "");
    return Optional.of(
        new Heredoc(
            delimiter,
            !delimiter.equals(word),
            !opener.group(1).isEmpty(),
            opener.start(2),
            opener.end()));
  }

  /** Where the line that closes it begins, or the end if there is none. */
  int bodyEnd(String script, int at, int end) {
    Matcher last =
        Pattern.compile("(?md)^" + (stripsTabs ? "\t*+" : "") + Pattern.quote(delimiter) + "$")
            .matcher(script)
            .region(at, end);
    return last.find() ? last.start() : end;
  }

  /** Nothing expands under a quoted delimiter, so it becomes a plain one over an escaped body. */
  List<Edit> unquoted(String script, int bodyStart, int bodyEnd, int closerEnd) {
    String plain = "BELFRY_END_" + from;
    List<Edit> edits = new ArrayList<>(List.of(new Edit(from, to, plain)));
    for (int at = bodyStart; at < bodyEnd; at++) {
      if ("\\$`".indexOf(script.charAt(at)) >= 0) {
        edits.add(new Edit(at, at, "\\"));
      }
    }
    if (closerEnd > bodyEnd) {
      edits.add(new Edit(bodyEnd, closerEnd, plain));
    }
    return edits;
  }
}

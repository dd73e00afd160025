package dev.belfry.worker;

import dev.belfry.model.text.InvalidValue;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Follows bash's quoting through a script, to put a variable in each value's place so that it
 * expands to one word.
 */
final class ShellQuoting {
  /** Marks a value's place in the script. */
  static final char VALUE = '\0';

  /** The end of the script, where no closing character is expected. */
  private static final char NONE = '\uffff';

  private static final Pattern HEREDOC =
      Pattern.compile(
          "<<(-?)[ \\t]*((?:'[^'\\n]*'|\"[^\"\\n]*\"|\\\\.|[^\\s;&|<>()'\"\\\\\\x00])++)");

  /**
   * A here-document whose body begins on the next line, with the place of its delimiter in the
   * output.
   */
  private record Heredoc(String delimiter, boolean quoted, boolean stripsTabs, int from, int to) {}

  private final String script;
  private final List<String> values;
  private final StringBuilder out = new StringBuilder();
  private final List<Heredoc> heredocs = new ArrayList<>();
  private int at;
  private int end;
  private int used;

  ShellQuoting(String script, List<String> values) {
    this.script = script;
    this.values = values;
    this.end = script.length();
  }

  static String variable(int number) {
    return "BELFRY_VALUE_" + number;
  }

  static void requireWholeNumber(String value) {
    if (!value.strip().matches("[-+]?\\d+")) {
      throw new InvalidValue(
          "the script does arithmetic on '" + value + "', which is no whole number");
    }
  }

  String rewrite() {
    commands(NONE);
    return out.toString();
  }

  private void commands(char closer) {
    while (at < end && !closes(closer)) {
      Matcher heredoc =
          script.startsWith("<<", at) ? HEREDOC.matcher(script).region(at, end) : null;
      if (take("<<<") || expansion()) {
        continue;
      }
      if (heredoc != null && heredoc.lookingAt()) {
        openHeredoc(heredoc);
      } else if (take("$'")) {
        singleQuoted("$'");
      } else if (take("'")) {
        singleQuoted("'");
      } else if (take("\"")) {
        expanding('"');
      } else if (take("((")) {
        arithmetic();
      } else if (take("(")) {
        commands(')');
      } else if (take("\n")) {
        heredocBodies();
      } else if (script.charAt(at) == '#'
          && (at == 0 || " \t\n;&|(".indexOf(script.charAt(at - 1)) >= 0)) {
        comment();
      } else {
        copy();
      }
    }
  }

  /** Double quotes, or the body of a here-document that expands. */
  private void expanding(char closer) {
    while (at < end && !closes(closer)) {
      if (!expansion()) {
        copy();
      }
    }
  }

  /** Takes a value, an escape or a substitution, which work alike in and out of double quotes. */
  private boolean expansion() {
    char next = script.charAt(at);
    if (next == VALUE) {
      value();
    } else if ((next == '\\' || next == '$') && at + 1 < end && script.charAt(at + 1) == VALUE) {
      out.append('\\');
      copy();
    } else if (take("\\")) {
      copy();
    } else if (take("$((")) {
      arithmetic();
    } else if (take("$(")) {
      commands(')');
    } else if (take("`")) {
      commands('`');
    } else {
      return take("$$");
    }
    return true;
  }

  private void singleQuoted(String opener) {
    while (at < end && !closes('\'')) {
      if (script.charAt(at) == VALUE) {
        out.append('\'');
        value();
        out.append(opener);
      } else if (opener.length() > 1 && take("\\")) {
        if (at < end && script.charAt(at) == VALUE) {
          out.append('\\');
        } else {
          copy();
        }
      } else {
        copy();
      }
    }
  }

  /** Here bash evaluates what a variable holds, so only a number will do. */
  private void arithmetic() {
    for (int depth = 2; at < end && depth > 0; ) {
      if (script.charAt(at) == VALUE) {
        requireWholeNumber(values.get(used));
        out.append("${").append(variable(used++)).append('}');
        at++;
      } else if (script.startsWith("$(", at) || script.charAt(at) == '`') {
        expansion();
      } else {
        depth += script.charAt(at) == '(' ? 1 : script.charAt(at) == ')' ? -1 : 0;
        copy();
      }
    }
  }

  private void comment() {
    while (at < end && script.charAt(at) != '\n') {
      if (script.charAt(at) == VALUE) {
        value();
      } else {
        copy();
      }
    }
  }

  private void openHeredoc(Matcher heredoc) {
    String word = heredoc.group(2);
    String delimiter = word.replaceAll("['\"\\\\]", "");
    take(heredoc.group());
    heredocs.add(
        new Heredoc(
            delimiter,
            !delimiter.equals(word),
            !heredoc.group(1).isEmpty(),
            out.length() - word.length(),
            out.length()));
  }

  private void heredocBodies() {
    List<Heredoc> opened = List.copyOf(heredocs);
    heredocs.clear();
    int shift = 0;
    for (Heredoc heredoc : opened) {
      Matcher last =
          Pattern.compile(
                  "(?md)^"
                      + (heredoc.stripsTabs() ? "\t*" : "")
                      + Pattern.quote(heredoc.delimiter())
                      + "$\n?")
              .matcher(script)
              .region(at, end);
      int outer = end;
      boolean closed = last.find();
      end = closed ? last.start() : outer;
      String closing = closed ? last.group() : "";
      if (!heredoc.quoted()) {
        expanding(NONE);
      } else if (script.substring(at, end).indexOf(VALUE) < 0) {
        take(script.substring(at, end));
      } else {
        // Nothing expands under a quoted delimiter, so it becomes a plain one over an escaped body.
        String delimiter = "BELFRY_END_" + used;
        out.replace(heredoc.from() + shift, heredoc.to() + shift, delimiter);
        shift += delimiter.length() - (heredoc.to() - heredoc.from());
        escapedBody();
        closing = closed ? delimiter + "\n" : "";
      }
      out.append(closing);
      at = closed ? last.end() : outer;
      end = outer;
    }
  }

  private void escapedBody() {
    while (at < end) {
      if ("\\$`".indexOf(script.charAt(at)) >= 0) {
        out.append('\\');
      }
      if (script.charAt(at) == VALUE) {
        value();
      } else {
        copy();
      }
    }
  }

  /** This form is one word both inside and outside double quotes. */
  private void value() {
    String name = variable(used++);
    out.append("${").append(name).append("+\"$").append(name).append("\"}");
    at++;
  }

  private boolean closes(char closer) {
    return closer != NONE && take(String.valueOf(closer));
  }

  private boolean take(String text) {
    boolean found = at + text.length() <= end && script.startsWith(text, at);
    if (found) {
      out.append(text);
      at += text.length();
    }
    return found;
  }

  private void copy() {
    if (at < end) {
      out.append(script.charAt(at++));
    }
  }
}

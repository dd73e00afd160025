package dev.belfry.templates.shell;

import static java.util.Objects.requireNonNull;

import dev.belfry.templates.shell.Place.Quoting;
import dev.belfry.text.InvalidValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Follows bash's quoting through a script whose values are marked. A value becomes a variable
 * wherever it stands, so a misreading here could garble a value but never run one.
 */
final class ShellScanner {
  static final char VALUE = '\0';

  /**
   * @param edits what the script itself needs, so that a variable expands in each place
   * @param pipes where one command's output goes to the next
   */
  record Scan(List<Place> places, List<Edit> edits, List<Integer> pipes) {}

  /** The end of the script, where no closing character is expected. */
  private static final char END = '\uffff';

  private static final int MAX_DEPTH = 100;
  private static final Pattern KEYWORD =
      Pattern.compile("(case|esac|if|then|elif|else|while|until|do|time|!|\\{)(?![^\\s;&|()<>`])");
  private static final Pattern RANGE =
      Pattern.compile("\\{[-\\w\\x00]++(\\.\\.[-\\w\\x00]++){1,2}}");
  private static final Pattern PARAMETER = Pattern.compile("[#!]?(\\w++|[@*#?$!-])?");

  /** Between backquotes, bash takes these escapes out before it reads the command. */
  private static final Pattern READ_TWICE =
      Pattern.compile("\\\\[\\\\\"`$\\x00]|\\$\\x00|<<-? *['\"\\\\]");

  private final String script;
  private final Scan scan = new Scan(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  private List<Heredoc> heredocs = new ArrayList<>();
  private int at;
  private int end;
  private int depth;

  private ShellScanner(String script) {
    this.script = script;
    this.end = script.length();
  }

  static Scan scan(String marked) {
    var scanner = new ShellScanner(marked);
    scanner.commands(END, true);
    return scanner.scan;
  }

  /** While a {@code case} is open, a closing bracket ends one of its patterns. */
  private void commands(char closer, boolean startsWithCommand) {
    descend();
    boolean atCommand = startsWithCommand;
    int openCases = 0;
    while (at < end && !(openCases == 0 && take(closer))) {
      char next = script.charAt(at);
      Matcher keyword = atCommand ? lookingAt(KEYWORD) : null;
      if (keyword != null) {
        at = keyword.end();
        atCommand = !keyword.group().equals("case");
        openCases += atCommand ? 0 : 1;
        openCases -= keyword.group().equals("esac") && openCases > 0 ? 1 : 0;
      } else if (next == ' ' || next == '\t') {
        at++;
      } else if (!take("\\\n")) {
        atCommand = operator();
        if (!atCommand) {
          wordPart();
        }
      }
    }
    depth--;
  }

  /** Takes something after which a command may begin. */
  private boolean operator() {
    if (take("((")) {
      arithmetic('(', ')', 2);
    } else if (take('(')) {
      commands(')', true);
    } else if (take('\n')) {
      heredocBodies();
    } else if (script.charAt(at) == '#'
        && (at == 0 || " \t\n;&|(".indexOf(script.charAt(at - 1)) >= 0)) {
      placeAll(lineEnd(), Quoting.COMMENT);
    } else if (!take("||") && !take(';') && !take('&') && !take(')')) {
      return take('|') && scan.pipes().add(at - 1);
    }
    return true;
  }

  /** Takes the next part of a word or a redirection. */
  private void wordPart() {
    Matcher range = script.charAt(at) == '{' ? lookingAt(RANGE) : null;
    if (range != null) {
      placeAll(range.end(), Quoting.RANGE);
    } else if (take("=(")) {
      commands(')', false);
    } else if (take("<(") || take(">(")) {
      substitution();
    } else if (script.startsWith("<<<", at)) {
      at += 3;
    } else if (script.startsWith("<<", at)) {
      Optional<Heredoc> heredoc = Heredoc.openedAt(script, at, end);
      heredoc.ifPresent(heredocs::add);
      at = heredoc.map(Heredoc::to).orElse(at + 2);
    } else if (!expansion(Quoting.NONE) && !quoted()) {
      at++;
    }
  }

  private boolean quoted() {
    if (take("$'")) {
      singleQuoted(Quoting.ESCAPES);
    } else if (take('\'')) {
      singleQuoted(Quoting.SINGLE);
    } else if (take('"')) {
      expanding('"', Quoting.DOUBLE);
    } else {
      return false;
    }
    return true;
  }

  private void singleQuoted(Quoting quoting) {
    while (at < end && !take('\'')) {
      if (script.charAt(at) == VALUE) {
        place(quoting);
      } else if (quoting == Quoting.ESCAPES && script.charAt(at) == '\\') {
        escape();
      } else {
        at++;
      }
    }
  }

  private void expanding(char closer, Quoting quoting) {
    while (at < end && !take(closer)) {
      if (!expansion(quoting)) {
        at++;
      }
    }
  }

  /** Takes a value, an escape or a substitution, which work alike in and out of double quotes. */
  private boolean expansion(Quoting quoting) {
    char next = script.charAt(at);
    if (next == VALUE) {
      place(quoting);
    } else if (next == '\\' || script.startsWith("$" + VALUE, at)) {
      escape();
    } else if (take("$((")) {
      arithmetic('(', ')', 2);
    } else if (take("$[")) {
      arithmetic('[', ']', 1);
    } else if (take("$(")) {
      substitution();
    } else if (take("${")) {
      parameter(quoting);
    } else if (take('`')) {
      backquoted();
    } else {
      return take("$$");
    }
    return true;
  }

  /** Before a value, a backslash or a dollar sign stands for itself. */
  private void escape() {
    if (at + 1 < end && script.charAt(at + 1) == VALUE) {
      scan.edits().add(new Edit(at, at, "\\"));
      at++;
    } else {
      at = Math.min(at + 2, end);
    }
  }

  /** A here-document that was opened outside begins only after the line on which this ends. */
  private void substitution() {
    List<Heredoc> outside = heredocs;
    heredocs = new ArrayList<>();
    commands(')', true);
    outside.addAll(heredocs);
    heredocs = outside;
  }

  private void backquoted() {
    int closer = at;
    while (closer < end && script.charAt(closer) != '`') {
      closer += script.charAt(closer) == '\\' ? 2 : 1;
    }
    closer = Math.min(closer, end);
    String inside = script.substring(at, closer);
    if (inside.indexOf(VALUE) >= 0 && READ_TWICE.matcher(inside).find()) {
      throw new InvalidValue(
          "a value stands between backquotes, where bash reads escapes twice",
          "write $(…) instead");
    }
    upTo(closer, this::substitution);
    take('`');
  }

  private void parameter(Quoting outside) {
    descend();
    at = requireNonNull(lookingAt(PARAMETER)).end();
    if (at < end && script.charAt(at) == VALUE) {
      throw new InvalidValue(
          "a value cannot be part of the name in ${…}",
          "put the name in a variable, and read it with ${!variable}");
    }
    if (take('[')) {
      operand(']', outside, true);
    }
    if (script.startsWith(":", at)
        && !StringUtils.containsAny(StringUtils.mid(script, at + 1, 1), "-=+?")) {
      arithmetic('{', '}', 1);
    } else {
      // Within double quotes, single quotes are quotes in a pattern, and characters in a default.
      operand('}', outside, StringUtils.containsAny(StringUtils.mid(script, at, 1), "#%/^,"));
    }
    depth--;
  }

  private void operand(char closer, Quoting outside, boolean isPattern) {
    boolean isUnquoted = isPattern || outside == Quoting.NONE || outside == Quoting.OPERAND;
    while (at < end && !take(closer)) {
      if (!expansion(isUnquoted ? Quoting.OPERAND : Quoting.DOUBLE)
          && !((isUnquoted || script.charAt(at) == '"') && quoted())) {
        at++;
      }
    }
  }

  private void arithmetic(char opener, char closer, int opened) {
    descend();
    for (int open = opened; at < end && open > 0; ) {
      char next = script.charAt(at);
      if (!expansion(Quoting.ARITHMETIC)) {
        open += next == opener ? 1 : next == closer ? -1 : 0;
        at++;
      }
    }
    depth--;
  }

  private void heredocBodies() {
    List<Heredoc> opened = heredocs;
    heredocs = new ArrayList<>();
    for (Heredoc heredoc : opened) {
      int bodyStart = at;
      int bodyEnd = heredoc.bodyEnd(script, at, end);
      int placesBefore = scan.places().size();
      if (heredoc.isQuoted()) {
        placeAll(bodyEnd, Quoting.VERBATIM);
      } else {
        upTo(bodyEnd, () -> expanding(END, Quoting.HEREDOC));
      }
      at = lineEnd();
      if (heredoc.isQuoted() && scan.places().size() > placesBefore) {
        scan.edits().addAll(heredoc.unquoted(script, bodyStart, bodyEnd, at));
      }
      take('\n');
    }
  }

  private void upTo(int limit, Runnable reading) {
    int outer = end;
    end = limit;
    reading.run();
    at = limit;
    end = outer;
  }

  private int lineEnd() {
    int lineBreak = script.indexOf('\n', at);
    return lineBreak < 0 ? end : Math.min(lineBreak, end);
  }

  private void placeAll(int limit, Quoting quoting) {
    while (at < limit) {
      if (script.charAt(at) == VALUE) {
        place(quoting);
      } else {
        at++;
      }
    }
  }

  private void place(Quoting quoting) {
    scan.places().add(new Place(at++, quoting));
  }

  private void descend() {
    if (++depth > MAX_DEPTH) {
      throw new InvalidValue("the script is nested deeper than the limit of " + MAX_DEPTH);
    }
  }

  private @Nullable Matcher lookingAt(Pattern pattern) {
    Matcher matcher = pattern.matcher(script).region(at, end);
    return matcher.lookingAt() ? matcher : null;
  }

  private boolean take(char character) {
    boolean found = character != END && at < end && script.charAt(at) == character;
    at += found ? 1 : 0;
    return found;
  }

  private boolean take(String text) {
    boolean found = at + text.length() <= end && script.startsWith(text, at);
    at += found ? text.length() : 0;
    return found;
  }
}

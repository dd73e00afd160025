package dev.belfry.worker;

import dev.belfry.templates.shell.Interpreter;
import dev.belfry.templates.shell.ShellScript;
import java.util.Collection;
import java.util.regex.Pattern;

/**
 * A script of one line that only runs commands, and does not look at or change the shell that runs
 * it. Loading bash takes most of a short script's time. So a plain one runs in a copy of its
 * supervisor that has reset itself, through {@code plain.sh}. Any other gets a bash of its own.
 */
final class PlainScript {
  /**
   * What could tell the two apart, or bring in code that can. A second line counts, since bash goes
   * on to it after some errors that end a sourced file. A false match costs only time.
   */
  private static final Pattern LOOKS_AT_SHELL =
      Pattern.compile(
          "\\n.|\\$\\{?[!_]|BASH|FUNCNAME|/proc/|(?<![^\\s;&|(){}`!\\\\])\\.\\s"
              + "|\\b(?:alias|caller|declare|enable|eval|pgrep|pkill|ps|return|set|shopt|source|trap|typeset)\\b");

  /** The variables that change how bash starts. */
  private static final Pattern START_UP = Pattern.compile("BASH.*|SHELLOPTS|POSIXLY_CORRECT");

  /** If a locale is not installed, a running bash keeps the one it has, and a new one takes C. */
  private static final Pattern LOCALE = Pattern.compile("LANG|LC_.*");

  private PlainScript() {}

  /**
   * @param variables the names of those that the script gets besides its worker's
   */
  static boolean matches(ShellScript.Prepared script, Collection<String> variables) {
    return script.interpreter().command().get(0).equals(Interpreter.OWN_BASH)
        && !LOOKS_AT_SHELL.matcher(script.text()).find()
        && canRunWith(variables)
        && variables.stream().noneMatch(LOCALE.asMatchPredicate());
  }

  static boolean canRunWith(Collection<String> variables) {
    return variables.stream().noneMatch(START_UP.asMatchPredicate());
  }
}

package dev.belfry.worker;

import dev.belfry.templates.shell.Interpreter;
import dev.belfry.templates.shell.ShellScript;
import java.util.Collection;
import java.util.regex.Pattern;

/**
 * A script that only runs commands, and does not look at or change the shell that runs it. Loading
 * bash takes most of a short script's time. So a plain one runs in a copy of its supervisor that
 * has reset itself, through {@code plain.sh}. Any other gets a bash of its own.
 */
final class PlainScript {
  /** What could tell the two apart, or bring in code that can. A false match costs only time. */
  private static final Pattern LOOKS_AT_SHELL =
      Pattern.compile(
          "\\$\\{?[!_]|BASH|FUNCNAME|/proc/|(?<![^\\s;&|(){}`!])\\.\\s"
              + "|\\b(?:alias|caller|declare|enable|eval|pgrep|pkill|ps|return|set|shopt|source|trap|typeset)\\b");

  /** The variables that change how bash starts. */
  private static final Pattern START_UP = Pattern.compile("BASH.*|SHELLOPTS|POSIXLY_CORRECT");

  private PlainScript() {}

  static boolean matches(ShellScript.Prepared script) {
    return script.interpreter().command().get(0).equals(Interpreter.OWN_BASH)
        && !LOOKS_AT_SHELL.matcher(script.text()).find();
  }

  static boolean canRunWith(Collection<String> variables) {
    return variables.stream().noneMatch(START_UP.asMatchPredicate());
  }
}

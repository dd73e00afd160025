package dev.belfry.templates.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What runs a script: the program on its {@code #!} line, or else bash.
 *
 * @param command to which the script's file is added
 * @param shell the name of the shell, or null if it is some other program
 */
public record Interpreter(List<String> command, @Nullable String shell) {
  /** As a program's name, it stands for the bash that the worker has found. */
  public static final String OWN_BASH = "-";

  private static final Interpreter BASH = of(List.of(OWN_BASH), 0, "bash");
  private static final Pattern FIRST_LINE = Pattern.compile("\\s*+#!(.*+)");
  private static final Set<String> SHELLS =
      Set.of("bash", "sh", "dash", "ash", "ksh", "mksh", "zsh");

  static Interpreter of(String script) {
    Matcher line = FIRST_LINE.matcher(script);
    if (!line.lookingAt() || line.group(1).isBlank()) {
      return BASH;
    }
    List<String> words = List.of(line.group(1).strip().split("\\s+"));
    int program = 0;
    if (nameOf(words.get(0)).equals("env")) {
      do {
        program++;
      } while (program < words.size() - 1 && words.get(program).matches("-.*|\\w+=.*"));
    }
    String name = program < words.size() ? nameOf(words.get(program)) : "";
    return SHELLS.contains(name) ? of(words, program, name) : new Interpreter(words, null);
  }

  /** A shell stops at the first command that fails. Bash wants its long options first. */
  private static Interpreter of(List<String> words, int program, String shell) {
    int place = program + 1;
    while (place < words.size() && words.get(place).matches("--\\w.*")) {
      place++;
    }
    List<String> command = new ArrayList<>(words);
    command.addAll(place, hasPipefail(shell) ? List.of("-e", "-o", "pipefail") : List.of("-e"));
    return new Interpreter(List.copyOf(command), shell);
  }

  boolean failsWithAnyStage() {
    return shell != null && hasPipefail(shell);
  }

  private static boolean hasPipefail(String shell) {
    return shell.equals("bash") || shell.equals("zsh");
  }

  private static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}

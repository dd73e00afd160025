package dev.belfry.cli;

import static java.util.Map.entry;

import dev.belfry.text.Spelling;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Guesses which command or option was meant. Picocli's own guess goes by shared pairs of letters,
 * which leads from {@code test} to {@code delete}.
 */
final class Suggestions {
  /** What people bring from other tools. */
  private static final Map<String, List<String>> MEANINGS =
      Map.ofEntries(
          entry("test", List.of("run", "simulate", "validate")),
          entry("check", List.of("validate", "doctor")),
          entry("lint", List.of("validate")),
          entry("start", List.of("up", "trigger")),
          entry("serve", List.of("up")),
          entry("standalone", List.of("up")),
          entry("exec", List.of("run", "trigger")),
          entry("deploy", List.of("publish")),
          entry("apply", List.of("publish")),
          entry("list", List.of("dags", "runs")),
          entry("ls", List.of("dags", "runs")),
          entry("status", List.of("dags", "runs", "why")),
          entry("stop", List.of("pause")),
          entry("unpause", List.of("resume")),
          entry("worker", List.of("task-worker", "callback-worker")),
          entry("webserver", List.of("console")),
          entry("rerun", List.of("clear", "backfill")),
          entry("kill", List.of("cancel")),
          entry("remove", List.of("delete")),
          entry("rm", List.of("delete")));

  private static final Set<String> DESTRUCTIVE =
      Set.of("delete", "cancel", "clear", "mark", "prune", "reprocess");

  private Suggestions() {}

  /** A command comes with what it does, so that nobody runs it on the strength of its name. */
  static List<String> after(ParameterException error) {
    if (!(error instanceof UnmatchedArgumentException unmatched)
        || unmatched.getUnmatched().isEmpty()) {
      return List.of();
    }
    String typed = unmatched.getUnmatched().get(0);
    CommandSpec spec = error.getCommandLine().getCommandSpec();
    if (typed.startsWith("-")) {
      return options(typed, spec.optionsMap().keySet()).stream()
          .map(option -> "Did you mean " + option + "?")
          .toList();
    }
    List<String> commands = commands(typed, spec.subcommands().keySet());
    return spec.subcommands().entrySet().stream()
        .filter(command -> commands.contains(command.getKey()))
        .map(command -> command.getValue().getCommandSpec())
        .map(
            command ->
                "Did you mean `"
                    + command.qualifiedName()
                    + "`? "
                    + String.join(" ", command.usageMessage().description()))
        .toList();
  }

  static List<String> commands(String typed, Collection<String> known) {
    List<String> meant = MEANINGS.get(typed.toLowerCase(Locale.ROOT));
    return meant == null
        ? known.stream().filter(name -> isNear(typed, name)).toList()
        : meant.stream().filter(known::contains).toList();
  }

  private static List<String> options(String typed, Collection<String> known) {
    String word = typed.replaceAll("^-+|=.*", "");
    return known.stream()
        .filter(name -> name.startsWith("--") && isNear(word, name.substring(2)))
        .toList();
  }

  /** One wrong letter can make another word, as clean is to clear, so it is no sure slip. */
  private static boolean isNear(String typed, String name) {
    String word = typed.toLowerCase(Locale.ROOT);
    int edits = Spelling.edits(word, name);
    boolean isSureSlip =
        (edits <= 2 && hasSameLetters(word, name))
            || (edits == 1 && word.length() != name.length());
    if (isSureSlip || DESTRUCTIVE.contains(name)) {
      return isSureSlip;
    }
    return edits <= name.length() / 4 || (word.length() >= 3 && name.startsWith(word));
  }

  private static boolean hasSameLetters(String one, String other) {
    return Arrays.equals(one.chars().sorted().toArray(), other.chars().sorted().toArray());
  }
}

package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.templates.shell.Interpreter;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * Writes the command with which {@code supervise.sh} starts a script. Every word in it stays one
 * word.
 */
final class StartCommand {
  /** In place of an interpreter, it stands for whatever runs a {@link PlainScript}. */
  static final String PLAIN = "--";

  private static final HexFormat HEX = HexFormat.of();

  private StartCommand() {}

  /** It is printable ASCII, and so has the same length and meaning in every locale. */
  static String of(List<String> command, Path folder, Map<String, String> variables) {
    var text = new StringBuilder("cd -P");
    append(text, folder.toString()).append(" && export");
    variables.forEach((name, value) -> append(text, name + "=" + value));
    text.append(" && PATH=$PATH:$1 exec");
    switch (command.get(0)) {
      case Interpreter.OWN_BASH -> text.append(" \"$2\"");
      case PLAIN -> text.append(" \"${@:3}\"");
      default -> append(text, command.get(0));
    }
    command.stream().skip(1).forEach(word -> append(text, word));
    return text.toString();
  }

  private static StringBuilder append(StringBuilder text, String word) {
    if (word.chars().allMatch(StartCommand::isPlain)) {
      return text.append(" '").append(word).append('\'');
    }
    text.append(" $'");
    for (byte part : word.getBytes(UTF_8)) {
      if (isPlain(part)) {
        text.append((char) part);
      } else {
        text.append("\\x").append(HEX.toHexDigits(part));
      }
    }
    return text.append('\'');
  }

  private static boolean isPlain(int character) {
    return character >= ' ' && character <= '~' && character != '\'' && character != '\\';
  }
}

package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.belfry.templates.web.Escapes;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The end of an attempt's log, as a terminal would have shown it. */
final class LogTail {
  private static final int SHOWN_BYTES = 2048;
  private static final int KEPT_CHARS = 20_000;

  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");
  private static final Pattern WORD = Pattern.compile("\\p{L}{2}");

  private final Masker masker;
  private final StringBuilder kept = new StringBuilder();
  private String noise = "";

  LogTail(Masker masker) {
    this.masker = masker;
  }

  synchronized void append(String masked) {
    kept.append(masked);
    if (kept.length() > 2 * KEPT_CHARS) {
      kept.delete(0, kept.length() - KEPT_CHARS);
    }
  }

  /** Leaves out text that means nothing to a reader, such as the name of a temporary file. */
  synchronized void omit(String text) {
    noise = text;
  }

  Optional<String> lastLineWithWords() {
    return plain()
        .lines()
        .filter(line -> WORD.matcher(line).find())
        .reduce((earlier, later) -> later)
        .map(String::strip);
  }

  /** Null if the log is empty. */
  @Nullable String text() {
    byte[] bytes = plain().stripTrailing().getBytes(UTF_8);
    int start = Math.max(0, bytes.length - SHOWN_BYTES);
    while (start < bytes.length && (bytes[start] & 0xC0) == 0x80) {
      start++;
    }
    return bytes.length == 0 ? null : new String(bytes, start, bytes.length - start, UTF_8);
  }

  /** It is masked again, since a colour code in the middle of a secret would have hidden it. */
  private synchronized String plain() {
    String text = Escapes.withoutTerminalCodes(kept.toString().replace(noise, ""));
    // A progress bar draws over its own line.
    String drawn =
        Arrays.stream(text.split("\n", -1))
            .map(line -> StringUtils.stripEnd(line, "\r"))
            .map(line -> line.substring(line.lastIndexOf('\r') + 1))
            .collect(joining("\n"));
    return masker.mask(CONTROL.matcher(drawn).replaceAll(""));
  }
}

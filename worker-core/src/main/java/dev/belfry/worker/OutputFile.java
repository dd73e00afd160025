package dev.belfry.worker;

import dev.belfry.model.Limits;
import dev.belfry.schemas.BelfryException;
import dev.belfry.text.InvalidValue;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Reads what a script wrote to {@code $BELFRY_OUTPUT}: {@code key=value} lines, and {@code
 * key<<END} blocks.
 */
final class OutputFile {
  private static final Pattern ENTRY =
      Pattern.compile("(?s)\\s*+([\\p{L}\\p{N}_][\\p{L}\\p{N}_.-]*+)\\s*+(=|<<)(.*)");

  /** As {@code base64} wraps it. The padding on its last line would pass for an equals sign. */
  private static final Pattern FULL_LINE_OF_BASE64 =
      Pattern.compile("[\\w+/-]{60}|[\\w+/-]{64}|[\\w+/-]{76}");

  private static final String HINT = "for a value of several lines, write output KEY \"$value\"";

  private final Masker masker;
  private final Map<String, String> outputs = new HashMap<>();
  private String lastValue = "";

  private OutputFile(Masker masker) {
    this.masker = masker;
  }

  /**
   * A fault in them fails an attempt that had succeeded. One that had failed keeps its own error,
   * and the outputs before the fault.
   */
  static ActionResult addTo(ActionResult result, Path file, Masker masker) throws IOException {
    if (!Files.isRegularFile(file)) {
      return result;
    }
    if (Files.size(file) > 2L * Limits.VALUES_BYTES) {
      return result.orFailed(Outputs.TOO_LARGE);
    }
    var reader = new OutputFile(masker);
    try {
      reader.read(Files.readString(file).replaceFirst("^\uFEFF", ""));
      return result.with(reader.outputs);
    } catch (CharacterCodingException e) {
      return result.orFailed("an output is not UTF-8 text; pass other bytes through base64");
    } catch (InvalidValue e) {
      return result.with(reader.outputs).orFailed(BelfryException.describe(e));
    }
  }

  private void read(String text) {
    for (Iterator<String> lines = List.of(text.split("\n", -1)).iterator(); lines.hasNext(); ) {
      String written = lines.next();
      String line = StringUtils.stripEnd(written, "\r");
      if (line.isBlank()) {
        continue;
      }
      Matcher entry = ENTRY.matcher(line);
      // A secret that is split at its own = would no longer be recognized.
      if (!entry.matches() || endsBase64(line) || masker.find(line).get(entry.start(2))) {
        throw new InvalidValue(
            "expected key=value in $BELFRY_OUTPUT, but found '" + line + "'", HINT);
      }
      lastValue =
          entry.group(2).equals("=") ? entry.group(3) : block(entry, lines, !written.equals(line));
      outputs.put(entry.group(1), lastValue);
    }
  }

  private boolean endsBase64(String line) {
    return FULL_LINE_OF_BASE64.matcher(lastValue).matches()
        && line.length() % 4 == 0
        && line.matches("[\\w+/-]+==?");
  }

  /** A carriage return is part of the value, unless the block's own first line ends in one. */
  private static String block(Matcher entry, Iterator<String> lines, boolean isWindows) {
    String end = entry.group(3).strip();
    var value = new StringJoiner("\n");
    while (lines.hasNext()) {
      String line = isWindows ? StringUtils.stripEnd(lines.next(), "\r") : lines.next();
      if (line.equals(end) && !end.isEmpty()) {
        return value.toString();
      }
      value.add(line);
    }
    throw new InvalidValue(
        "in $BELFRY_OUTPUT, no line '" + end + "' ends the value of " + entry.group(1), HINT);
  }
}

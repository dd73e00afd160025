package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.model.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Reads the {@code key=value} lines that a script wrote. */
final class Outputs {
  static final String TOO_LARGE =
      "the outputs are over the limit of " + (Limits.VALUES_BYTES >> 10) + " KB";

  private Outputs() {}

  /**
   * A fault in them fails an attempt that had succeeded. One that had failed keeps its own error,
   * and the lines that are whole.
   */
  static ActionResult addTo(ActionResult result, Path file, Masker masker) throws IOException {
    if (!Files.isRegularFile(file)) {
      return result;
    }
    if (Files.size(file) > 2L * Limits.VALUES_BYTES) {
      return result.isFailure() ? result : ActionResult.failed(TOO_LARGE);
    }
    Map<String, String> outputs = new HashMap<>();
    ActionResult judged = result;
    // Masked whole, since a secret that is split at its own = would not be recognized.
    String text = masker.mask(new String(Files.readAllBytes(file), UTF_8));
    for (String line : text.replaceFirst("^\uFEFF", "").lines().toList()) {
      int equals = line.indexOf('=');
      if (equals > 0) {
        outputs.put(line.substring(0, equals).strip(), line.substring(equals + 1));
      } else if (!line.isBlank() && !judged.isFailure()) {
        judged =
            ActionResult.failed("expected key=value in $BELFRY_OUTPUT, but found '" + line + "'");
      }
    }
    return judged.with(outputs);
  }
}

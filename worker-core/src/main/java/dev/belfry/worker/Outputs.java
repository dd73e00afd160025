package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.model.Limits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Makes an attempt's outputs fit to leave the worker. */
final class Outputs {
  static final String TOO_LARGE =
      "the outputs are over the limit of " + (Limits.VALUES_BYTES >> 10) + " KB";

  private Outputs() {}

  /** Each one that holds a secret is masked, and travels whole beside that, under seal. */
  static ActionResult sealed(ActionResult result, Masker masker, Seal seal) {
    long bytes =
        result.outputs().entrySet().stream()
            .mapToLong(output -> (output.getKey() + output.getValue()).getBytes(UTF_8).length)
            .sum();
    if (bytes > Limits.VALUES_BYTES) {
      return result.with(Map.of()).orFailed(TOO_LARGE);
    }
    Map<String, String> shown = new HashMap<>();
    Map<String, String> sealed = new HashMap<>();
    ActionResult judged = result;
    for (Map.Entry<String, String> output : new TreeMap<>(result.outputs()).entrySet()) {
      String key = output.getKey();
      String value = output.getValue();
      String secret = masker.secretIn(value).orElse(null);
      if (masker.stretchesIn(key).stream()
          .anyMatch(stretch -> stretch.length() >= Masker.MIN_PART)) {
        judged =
            judged.orFailed("the name of the output '" + masker.mask(key) + "' holds a secret");
      } else if (secret == null) {
        shown.put(key, value);
      } else if (seal.hasKey()) {
        shown.put(key, masker.mask(value));
        sealed.put(
            key, seal.seal(new Seal.Contents(value, List.copyOf(masker.stretchesIn(value)))));
      } else {
        judged =
            judged.orFailed(
                "the output '%s' holds the secret %s, and cannot be passed on; set %s on every worker"
                    .formatted(key, secret, Seal.SETTING));
      }
    }
    return new ActionResult(
        judged.outcome(), judged.error(), shown, sealed, judged.logTail(), judged.retry());
  }
}

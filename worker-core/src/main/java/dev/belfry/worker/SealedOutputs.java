package dev.belfry.worker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.schemas.Json;
import dev.belfry.text.InvalidValue;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The outputs that one attempt reads, with each sealed one opened when it is first needed. */
final class SealedOutputs {
  private final Map<String, Map<String, @Nullable Object>> outputs = new LinkedHashMap<>();
  private final Map<List<String>, String> sealed = new HashMap<>();
  private final Set<List<String>> opened = new HashSet<>();
  private final Seal seal;
  private final Masker masker;

  SealedOutputs(@Nullable Object masked, @Nullable Object encrypted, Seal seal, Masker masker) {
    this.seal = seal;
    this.masker = masker;
    Json.asObject(requireNonNullElse(masked, Map.of()))
        .forEach((task, own) -> outputs.put(task, Json.asObject(own)));
    Json.asObject(requireNonNullElse(encrypted, Map.of()))
        .forEach(
            (task, own) ->
                Json.asObject(own)
                    .forEach(
                        (key, text) ->
                            sealed.put(List.of("outputs", task, key), String.valueOf(text))));
  }

  /** Whether anything at or below this path of a template is sealed. */
  boolean isSealed(List<String> path) {
    return sealed.keySet().stream().anyMatch(own -> overlap(own, path));
  }

  /** All of them, whole at least at and below this path. */
  Object openedAt(List<String> path) {
    sealed.forEach(
        (own, text) -> {
          if (overlap(own, path) && !opened.contains(own)) {
            open(own, text);
          }
        });
    return outputs;
  }

  private void open(List<String> path, String text) {
    String name = String.join(".", path);
    Seal.Contents contents =
        seal.open(text)
            .orElseThrow(
                () ->
                    new InvalidValue(
                        name + " holds a secret, and this worker lacks the key that sealed it",
                        "give every worker the same " + Seal.SETTING));
    contents.secrets().forEach(secret -> masker.add("in " + name, secret));
    requireNonNull(outputs.get(path.get(1))).put(path.get(2), contents.value());
    opened.add(path);
  }

  private static boolean overlap(List<String> one, List<String> other) {
    int shared = Math.min(one.size(), other.size());
    return one.subList(0, shared).equals(other.subList(0, shared));
  }
}

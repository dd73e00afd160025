package dev.belfry.scheduler.engine.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.commands.Command;
import dev.belfry.model.Dag;
import dev.belfry.model.Limits;
import dev.belfry.model.text.Scalars;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the params of a trigger, over the DAG's defaults. */
final class TriggerParams {
  private TriggerParams() {}

  /**
   * @throws InvalidValue if one is unknown, missing or of the wrong type
   */
  static Map<String, @Nullable Object> read(Dag dag, Command command) {
    Map<String, @Nullable Object> given = Json.readObject(command.getParams());
    new TreeMap<>(command.getTextParams())
        .forEach((name, text) -> given.put(name, fromText(text, dag.params().get(name))));
    Map<String, @Nullable Object> params = new LinkedHashMap<>(dag.params());
    given.forEach(
        (name, value) -> {
          if (!params.containsKey(name)) {
            throw new InvalidValue(
                dag.id() + " has no param '" + name + "'",
                Spelling.hint(name, params.keySet()).orElse(null));
          }
          Object byDefault = params.put(name, value);
          if (byDefault != null && !typeOf(byDefault).equals(typeOf(value))) {
            throw new InvalidValue(
                "expected the param '"
                    + name
                    + "' to be "
                    + typeOf(byDefault)
                    + ", but found "
                    + Json.write(value));
          }
        });
    params.forEach(
        (name, value) -> {
          if (value == null) {
            throw new InvalidValue(
                "the param '" + name + "' is required", "give it with --param " + name + "=…");
          }
        });
    if (Json.write(params).getBytes(UTF_8).length > Limits.VALUES_BYTES) {
      throw new InvalidValue(
          "the params are over the limit of " + (Limits.VALUES_BYTES >> 10) + " KB");
    }
    return params;
  }

  /**
   * Text stays text unless the default says otherwise. What does not parse is refused for its type.
   */
  private static @Nullable Object fromText(String text, @Nullable Object byDefault) {
    if (byDefault == null || byDefault instanceof String) {
      return text;
    }
    try {
      return byDefault instanceof Boolean ? Scalars.flag(text) : Json.read(text);
    } catch (BelfryException e) {
      return text;
    }
  }

  private static String typeOf(@Nullable Object value) {
    if (value instanceof Number) {
      return "a number";
    }
    if (value instanceof Boolean) {
      return "true or false";
    }
    if (value instanceof List<?>) {
      return "a JSON list";
    }
    return value instanceof Map<?, ?> ? "a JSON object" : value == null ? "null" : "text";
  }
}

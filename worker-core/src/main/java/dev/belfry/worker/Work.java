package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.Grant;
import dev.belfry.schemas.Json;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt is to do.
 *
 * @param action in its stored form
 * @param key the same on each repeat of this piece of work
 * @param progress what earlier attempts have done
 */
public record Work(
    String action,
    Supplier<Map<String, @Nullable Object>> values,
    String key,
    List<String> progress) {
  public static Work of(Grant grant) {
    AttemptId id = grant.getAttempt();
    // Each attempt has its own key, or a server would answer a rerun from its memory.
    String name =
        id.getDagId()
            + "/"
            + id.getRunId()
            + "/"
            + id.getTaskId()
            + "/"
            + id.getAttempt()
            + (grant.getKeySalt() == 0 ? "" : "/" + grant.getKeySalt());
    return new Work(
        grant.getAction(),
        () -> valuesOf(id, grant.getContext()),
        UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString(),
        grant.getProgress());
  }

  private static Map<String, @Nullable Object> valuesOf(AttemptId id, String context) {
    Map<String, @Nullable Object> values = Json.readObject(context);
    values.putAll(
        Map.of(
            "dag_id",
            id.getDagId(),
            "run_id",
            id.getRunId(),
            "task_id",
            id.getTaskId(),
            "attempt",
            id.getAttempt()));
    return values;
  }
}

package dev.belfry.scheduler.engine.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.state.PointerRow;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Knows what each recent {@code command_id} asked for, across all DAGs and pools, so that none is
 * used for two things.
 */
public record CommandIds(Rows rows, RowCodec codec) {
  public static final String TAKEN =
      "that command_id has been used for a different request; give each request its own";

  /**
   * Returns the rows to write, or nothing if the id is taken.
   *
   * @param request the same for a repeat, and different for anything else
   */
  public Optional<Map<String, byte @Nullable []>> take(
      String commandId, String request, Instant now) {
    var table = new Table(rows, codec, "commands");
    String digest = UUID.nameUUIDFromBytes(request.getBytes(UTF_8)).toString();
    PointerRow earlier = table.ifReadable(Keys.command(commandId), PointerRow.class).orElse(null);
    if (earlier == null) {
      new ExpiringRows(table, now).keep(Keys.command(commandId), new PointerRow(digest));
    }
    return earlier == null || earlier.getTo().equals(digest)
        ? Optional.of(table.changes())
        : Optional.empty();
  }
}

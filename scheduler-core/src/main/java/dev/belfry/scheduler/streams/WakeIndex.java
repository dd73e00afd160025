package dev.belfry.scheduler.streams;

import static java.util.Comparator.comparing;

import dev.belfry.scheduler.engine.state.RowCodec;
import dev.belfry.state.AgendaRow;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/**
 * When each DAG of a partition next needs waking, and which have running runs. It is stored, and
 * held in memory, so an idle DAG costs nothing.
 */
final class WakeIndex {
  private static final String PREFIX = "agenda/";

  private record Wake(Instant at, String owner) {}

  private final PartitionRows rows;
  private final RowCodec codec;
  private final Map<String, Instant> wakeTimes = new HashMap<>();
  private final NavigableSet<Wake> wakes =
      new TreeSet<>(comparing(Wake::at).thenComparing(Wake::owner));
  private final Set<String> busy = new LinkedHashSet<>();

  WakeIndex(PartitionRows rows, RowCodec codec, Instant now) {
    this.rows = rows;
    this.codec = codec;
    rows.forEachOwn(
        PREFIX,
        (owner, bytes) -> {
          try {
            AgendaRow row = codec.decode(AgendaRow.class, bytes);
            remember(owner, row.getWakeAt(), row.getBusy());
          } catch (SerializationException e) {
            // Its next step says when it needs waking.
            remember(owner, now, true);
          }
        });
  }

  void update(String owner, @Nullable Instant wakeAt, boolean isBusy) {
    if (!Objects.equals(wakeTimes.get(owner), wakeAt) || busy.contains(owner) != isBusy) {
      remember(owner, wakeAt, isBusy);
      rows.put(
          PartitionRows.OWN + PREFIX + owner,
          wakeAt == null && !isBusy ? null : codec.encode(new AgendaRow(wakeAt, isBusy)));
    }
  }

  /** {@link Instant#MAX} if there is none. */
  Instant nextWake() {
    return wakes.isEmpty() ? Instant.MAX : wakes.first().at();
  }

  Instant firstWakeAfter(Instant time) {
    Wake next = wakes.ceiling(new Wake(time.plusMillis(1), ""));
    return next == null ? Instant.MAX : next.at();
  }

  Optional<String> dueBy(Instant time) {
    return nextWake().isAfter(time) ? Optional.empty() : Optional.of(wakes.first().owner());
  }

  boolean hasBusy() {
    return !busy.isEmpty();
  }

  List<String> busy() {
    return List.copyOf(busy);
  }

  private void remember(String owner, @Nullable Instant wakeAt, boolean isBusy) {
    Instant before = wakeAt == null ? wakeTimes.remove(owner) : wakeTimes.put(owner, wakeAt);
    if (before != null) {
      wakes.remove(new Wake(before, owner));
    }
    if (wakeAt != null) {
      wakes.add(new Wake(wakeAt, owner));
    }
    if (isBusy) {
      busy.add(owner);
    } else {
      busy.remove(owner);
    }
  }
}

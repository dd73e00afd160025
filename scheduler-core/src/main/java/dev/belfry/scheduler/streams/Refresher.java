package dev.belfry.scheduler.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.scheduler.engine.Engine;
import dev.belfry.scheduler.engine.state.Rows;
import java.time.zone.ZoneRulesProvider;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Goes through all DAGs and pools of a partition, a few at a time, when something has changed that
 * concerns the idle ones too.
 */
final class Refresher {
  private static final String KEY = PartitionRows.OWN + "refreshed";

  private static final String RELEASE =
      Engine.RELEASE + " " + ZoneRulesProvider.getVersions("UTC").lastKey() + " ";
  private static final Set<Refresher> UNDER_WAY = ConcurrentHashMap.newKeySet();

  private final PartitionRows rows;
  private final Supplier<List<String>> urgent;
  private final Deque<String> first = new ArrayDeque<>();
  private String stamp;
  private @Nullable Long shiftSeen;

  /** The key from which to look for the next owner. */
  private @Nullable String from;

  /**
   * @param urgent those that cannot wait for their turn
   */
  Refresher(PartitionRows rows, Supplier<List<String>> urgent) {
    this.rows = rows;
    this.urgent = urgent;
    byte[] stored = rows.get(KEY);
    this.stamp = stored == null ? "" : new String(stored, UTF_8);
  }

  /**
   * Begins a round unless the last one was for this release and this sum of the clock's jumps. It
   * is asked after every record.
   */
  void expect(long clockShiftMillis) {
    if (shiftSeen != null && shiftSeen == clockShiftMillis) {
      return;
    }
    shiftSeen = clockShiftMillis;
    String circumstances = RELEASE + clockShiftMillis;
    if (!circumstances.equals(stamp)) {
      stamp = circumstances;
      from = "\1";
      UNDER_WAY.add(this);
      first.addAll(urgent.get());
    }
  }

  /**
   * Whether any partition of this process is in a round. After an upgrade, its DAGs are not all
   * listed until then.
   */
  static boolean isAnyUnderWay() {
    return !UNDER_WAY.isEmpty();
  }

  void close() {
    from = null;
    UNDER_WAY.remove(this);
  }

  boolean isUnderWay() {
    return from != null;
  }

  /** It refreshes at least one, so that a busy partition gets through too. */
  void goOn(BooleanSupplier hasTime, Consumer<String> refresh) {
    while (from != null) {
      String owner = first.isEmpty() ? nextOwner(from) : first.remove();
      if (owner == null) {
        rows.put(KEY, stamp.getBytes(UTF_8));
        close();
        return;
      }
      refresh.accept(owner);
      if (!hasTime.getAsBoolean()) {
        return;
      }
    }
  }

  private @Nullable String nextOwner(String start) {
    List<String> keys = new ArrayList<>();
    Rows.Failure.unwrap(
        () -> {
          rows.scan(
              start,
              new String(Character.toChars(Character.MAX_CODE_POINT)),
              false,
              (key, bytes) -> !keys.add(key));
          return keys;
        });
    if (keys.isEmpty()) {
      return null;
    }
    String owner = keys.get(0).substring(0, keys.get(0).indexOf('\0'));
    from = owner + "\1";
    return owner;
  }
}

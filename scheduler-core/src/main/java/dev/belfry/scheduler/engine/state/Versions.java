package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.Dag;
import dev.belfry.model.StoredForm;
import dev.belfry.state.CounterRow;
import dev.belfry.state.DagRow;
import dev.belfry.state.VersionRow;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A DAG's stored versions. An old one is kept for as long as a run or an exclusion uses it. */
public final class Versions {
  private final String dagId;
  private final Table table;
  private final DagRow head;
  private final VersionCache cache;
  private final Definitions definitions;
  private final Map<Integer, Version> standIns = new HashMap<>();
  private @Nullable Version added;
  private @Nullable Version last;

  Versions(String dagId, Table table, DagRow head, VersionCache cache, Definitions definitions) {
    this.dagId = dagId;
    this.table = table;
    this.head = head;
    this.cache = cache;
    this.definitions = definitions;
  }

  public Version current() {
    return get(head.getVersion());
  }

  /**
   * Finds a version by its number.
   *
   * @throws Unreadable if it is damaged, or needs a later release
   */
  public Version get(int number) {
    if (added != null && added.number == number) {
      return added;
    }
    if (last != null && last.number == number) {
      return last;
    }
    Version version =
        standIns.containsKey(number) ? standIns.get(number) : cache.get(dagId, number);
    if (version == null) {
      version = read(number);
      cache.add(version);
    }
    last = version;
    return version;
  }

  private Version read(int number) {
    VersionRow row = table.get(Keys.version(number), VersionRow.class);
    try {
      return cache.create(
          number, StoredForm.readDag(requireNonNull(row, "it is missing").getDag()));
    } catch (RuntimeException e) {
      throw Unreadable.version(number, e);
    }
  }

  /** The numbers of those that are kept. */
  public List<Integer> stored() {
    return table.keysUnder(Keys.VERSIONS).stream()
        .map(key -> Integer.valueOf(key.substring(Keys.VERSIONS.length())))
        .toList();
  }

  /** Puts a stand-in in the place of one that cannot be read. */
  public void replace(int number, Dag standIn) {
    table.put(Keys.version(number), new VersionRow(ByteBuffer.wrap(StoredForm.write(standIn))));
    standIns.put(number, cache.create(number, standIn));
  }

  /**
   * Makes it the current one. The one before stays until {@link #dropIfUnused} is called for it.
   */
  public void add(Dag dag, byte[] stored) {
    if (head.getVersionUses() != 0) {
      countInRow(head.getVersion(), head.getVersionUses());
      head.setVersionUses(0);
    }
    head.setVersion(head.getVersion() + 1);
    table.insert(Keys.version(head.getVersion()), new VersionRow(ByteBuffer.wrap(stored)));
    added = cache.create(head.getVersion(), dag);
  }

  /**
   * A step that fails gives its version's number back, for another document. So a new version goes
   * into the cache only once its step has succeeded.
   */
  public void shareNewest() {
    if (added != null) {
      cache.add(added);
    }
  }

  public void dropIfUnused(int number) {
    if (number != head.getVersion() && uses(number).getCount() == 0) {
      table.delete(Keys.version(number));
      table.delete(Keys.versionUses(number));
      definitions.versionDropped(number);
    }
  }

  void retain(int number) {
    count(number, 1);
  }

  void release(int number) {
    count(number, -1);
    dropIfUnused(number);
  }

  private void count(int number, int change) {
    if (number == head.getVersion()) {
      head.setVersionUses(head.getVersionUses() + change);
    } else {
      countInRow(number, change);
    }
  }

  private void countInRow(int number, long change) {
    uses(number).setCount(uses(number).getCount() + change);
  }

  private CounterRow uses(int number) {
    return table.getOrAdd(Keys.versionUses(number), CounterRow.class, CounterRow::new);
  }
}

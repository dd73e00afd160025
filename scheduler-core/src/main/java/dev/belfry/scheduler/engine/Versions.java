package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.Dag;
import dev.belfry.model.StoredForm;
import dev.belfry.state.CounterRow;
import dev.belfry.state.VersionRow;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A DAG's stored versions. An old one is kept for as long as something uses it. */
final class Versions {
  private final Step step;
  private @Nullable Version added;
  private @Nullable Version last;
  private final Map<Integer, Version> standIns = new HashMap<>();

  Versions(Step step) {
    this.step = step;
  }

  Version current() {
    return get(step.dag.getVersion());
  }

  Version get(int number) {
    if (added != null && added.number == number) {
      return added;
    }
    if (last != null && last.number == number) {
      return last;
    }
    Version version =
        standIns.containsKey(number)
            ? standIns.get(number)
            : step.engine.versions.get(step.dagId, number);
    if (version == null) {
      version = read(number);
      step.engine.versions.add(version);
    }
    last = version;
    return version;
  }

  private Version read(int number) {
    VersionRow row = step.table.get(Keys.version(number), VersionRow.class);
    try {
      return new Version(
          number,
          StoredForm.readDag(requireNonNull(row, "it is missing").getDag()),
          step.engine.settings.plugins());
    } catch (RuntimeException e) {
      throw Unreadable.version(number, e);
    }
  }

  /** The numbers of those that are kept. */
  List<Integer> stored() {
    return step.table.keysUnder(Keys.VERSIONS).stream()
        .map(key -> Integer.valueOf(key.substring(Keys.VERSIONS.length())))
        .toList();
  }

  /** Puts a stand-in in the place of one that cannot be read. */
  void replace(int number, Dag standIn) {
    step.table.put(
        Keys.version(number), new VersionRow(ByteBuffer.wrap(StoredForm.write(standIn))));
    standIns.put(number, new Version(number, standIn, step.engine.settings.plugins()));
  }

  /**
   * Makes it the current one. The one before stays readable until {@link #dropIfUnused} is called
   * for it.
   */
  void add(Dag dag, byte[] stored) {
    if (step.dag.getVersionUses() != 0) {
      countInRow(step.dag.getVersion(), step.dag.getVersionUses());
      step.dag.setVersionUses(0);
    }
    step.dag.setVersion(step.dag.getVersion() + 1);
    step.table.insert(Keys.version(step.dag.getVersion()), new VersionRow(ByteBuffer.wrap(stored)));
    added = new Version(step.dag.getVersion(), dag, step.engine.settings.plugins());
  }

  /** Only once the step has succeeded, since a failed one gives its number back. */
  void shareNewest() {
    if (added != null) {
      step.engine.versions.add(added);
    }
  }

  void retain(int number) {
    count(number, 1);
  }

  void release(int number) {
    count(number, -1);
    dropIfUnused(number);
  }

  void dropIfUnused(int number) {
    if (number != step.dag.getVersion() && uses(number).getCount() == 0) {
      step.table.delete(Keys.version(number));
      step.table.delete(Keys.versionUses(number));
      step.definitions.versionDropped(number);
    }
  }

  private void count(int number, int change) {
    if (number == step.dag.getVersion()) {
      step.dag.setVersionUses(step.dag.getVersionUses() + change);
    } else {
      countInRow(number, change);
    }
  }

  private void countInRow(int number, long change) {
    uses(number).setCount(uses(number).getCount() + change);
  }

  private CounterRow uses(int number) {
    return step.table.getOrAdd(Keys.versionUses(number), CounterRow.class, CounterRow::new);
  }
}

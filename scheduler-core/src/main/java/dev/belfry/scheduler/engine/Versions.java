package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.Dag;
import dev.belfry.model.StoredForm;
import dev.belfry.state.CounterRow;
import dev.belfry.state.VersionRow;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A DAG's stored versions. An old one is kept for as long as something uses it. */
final class Versions {
  private final Step step;
  private @Nullable Version added;
  private @Nullable Version last;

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
    Version version = step.engine.versions.get(step.dagId, number);
    if (version == null) {
      ByteBuffer stored =
          requireNonNull(step.table.get(Keys.version(number), VersionRow.class)).getDag();
      version =
          new Version(
              number, StoredForm.readDag(Run.bytesOf(stored)), step.engine.settings.plugins());
      step.engine.versions.add(version);
    }
    last = version;
    return version;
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

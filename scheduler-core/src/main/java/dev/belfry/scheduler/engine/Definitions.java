package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.protocol.DagDefinition;
import dev.belfry.protocol.InForce;
import dev.belfry.protocol.StoredVersion;
import dev.belfry.state.VersionRow;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the definitions topic in step with a DAG: what is in force, and each version that is still
 * stored.
 */
record Definitions(Step step) {
  void inForceChanged() {
    InForce inForce =
        step.isPublished()
            ? new InForce(
                step.dag.getVersion(),
                step.isPaused(),
                step.dag.getSource(),
                step.dag.getUsedUp() == null ? null : step.dag.getUsedUp().getEnd())
            : null;
    step.emit(new DagDefinition(step.dagId, 0, inForce, null));
  }

  /** Only the current version has a text to give. */
  void versionStored(int number, @Nullable String text) {
    VersionRow row = requireNonNull(step.table.get(Keys.version(number), VersionRow.class));
    step.emit(new DagDefinition(step.dagId, number, null, new StoredVersion(row.getDag(), text)));
    step.dag.setHasText(step.dag.getHasText() || text != null);
  }

  void versionDropped(int number) {
    step.emit(new DagDefinition(step.dagId, number, null, null));
  }
}

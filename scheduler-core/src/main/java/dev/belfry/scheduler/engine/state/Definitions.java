package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;

import dev.belfry.protocol.DagDefinition;
import dev.belfry.protocol.InForce;
import dev.belfry.protocol.StoredVersion;
import dev.belfry.state.DagRow;
import dev.belfry.state.VersionRow;
import org.jspecify.annotations.Nullable;

/** Copies to the definitions topic what is in force, and each version that is stored. */
public final class Definitions {
  private final Table table;
  private final DagRow head;
  private final DagState dag;
  private final Outbox outbox;

  Definitions(Table table, DagRow head, DagState dag, Outbox outbox) {
    this.table = table;
    this.head = head;
    this.dag = dag;
    this.outbox = outbox;
  }

  public void inForceChanged() {
    InForce inForce =
        dag.isPublished()
            ? new InForce(
                dag.version(),
                dag.isPaused(),
                dag.source(),
                head.getUsedUp() == null ? null : head.getUsedUp().getEnd())
            : null;
    outbox.emit(new DagDefinition(dag.id(), 0, inForce, null));
  }

  /**
   * Publishes a stored version.
   *
   * @param text null for a version from before this topic, whose text was never kept
   */
  public void versionStored(int number, @Nullable String text) {
    VersionRow row = requireNonNull(table.get(Keys.version(number), VersionRow.class));
    outbox.emit(new DagDefinition(dag.id(), number, null, new StoredVersion(row.getDag(), text)));
    head.setHasText(head.getHasText() || text != null);
  }

  /** Gives the current version its text, if the topic lacks that. */
  public void offerText(String text) {
    if (!head.getHasText()) {
      versionStored(dag.version(), text);
    }
  }

  public void versionDropped(int number) {
    outbox.emit(new DagDefinition(dag.id(), number, null, null));
  }
}

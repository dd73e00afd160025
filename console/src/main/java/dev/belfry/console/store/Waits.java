package dev.belfry.console.store;

import dev.belfry.protocol.Status;
import dev.belfry.protocol.Wait;
import java.util.List;

/** What a status says is being waited for. */
public final class Waits {
  private Waits() {}

  /** Empty for a status that is neither a run's nor a DAG's. */
  public static List<Wait> of(Status status) {
    if (status.getRun() != null) {
      return status.getRun().getWaits();
    }
    return status.getDag() != null ? status.getDag().getWaits() : List.of();
  }
}

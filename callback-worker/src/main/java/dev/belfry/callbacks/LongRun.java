package dev.belfry.callbacks;

import static java.util.Comparator.comparing;

import dev.belfry.model.text.Durations;
import dev.belfry.protocol.RunStatus;
import dev.belfry.protocol.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A run that has been warned of, and is still going. */
public record LongRun(String dagId, RunStatus status, Duration elapsed) {
  /** Those that are running long, at risk or late, longest first. */
  public static List<LongRun> in(List<Status> statuses, Instant now) {
    List<LongRun> found = new ArrayList<>();
    for (Status status : statuses) {
      RunStatus run = status.getRun();
      if (run != null
          && run.getStartDate() != null
          && (run.getLongRunning() || run.getAtRisk() || run.getLate())) {
        found.add(new LongRun(status.getOwner(), run, Duration.between(run.getStartDate(), now)));
      }
    }
    found.sort(comparing(LongRun::elapsed).reversed());
    return found;
  }

  public String current() {
    return Durations.clock(elapsed);
  }

  /** Empty if the DAG has too few runs for one. */
  public String mean() {
    return status.getMeanMs() == null ? "" : Durations.clock(Duration.ofMillis(status.getMeanMs()));
  }
}

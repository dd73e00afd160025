package dev.belfry.scheduler.engine.run;

import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.state.Run;
import java.util.List;

/**
 * A condition for a queued run's start, together with what {@code why} says while it does not hold.
 */
public interface RunGate {
  boolean check(Run run);

  List<Wait> explain(Run run);
}

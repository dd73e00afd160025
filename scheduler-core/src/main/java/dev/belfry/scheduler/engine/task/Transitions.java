package dev.belfry.scheduler.engine.task;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A table from a phase and an event to the next phase. It refuses any pair that it lacks. */
public final class Transitions<P extends Enum<P>, E extends Enum<E>> {
  private final Map<E, Map<P, P>> table = new HashMap<>();

  @SafeVarargs
  public final Transitions<P, E> allow(E event, P to, P... from) {
    for (P phase : from) {
      table.computeIfAbsent(event, same -> new HashMap<>()).put(phase, to);
    }
    return this;
  }

  public Optional<P> find(P phase, E event) {
    return Optional.ofNullable(table.getOrDefault(event, Map.of()).get(phase));
  }

  /** A pair that the table lacks is a fault of the engine, and fails the step. */
  public P next(P phase, E event) {
    return find(phase, event)
        .orElseThrow(() -> new IllegalStateException(event + " cannot follow " + phase));
  }
}

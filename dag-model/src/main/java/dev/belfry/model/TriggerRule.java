package dev.belfry.model;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Airflow's twelve rules for whether a task runs, given how its upstream tasks ended. */
public enum TriggerRule {
  ALL_SUCCESS,
  ALL_FAILED,
  ALL_DONE,
  ALL_DONE_MIN_ONE_SUCCESS,
  ALL_SKIPPED,
  ONE_SUCCESS,
  ONE_FAILED,
  ONE_DONE,
  NONE_FAILED,
  NONE_FAILED_MIN_ONE_SUCCESS,
  NONE_SKIPPED,
  ALWAYS;

  /** How an upstream task ended, as far as a rule cares. */
  public enum Ending {
    SUCCESS,
    FAILED,
    UPSTREAM_FAILED,
    SKIPPED
  }

  public enum Decision {
    WAIT,
    RUN,
    SKIP,
    UPSTREAM_FAILED
  }

  private static final List<Set<Ending>> COMBINATIONS =
      IntStream.range(1, 1 << Ending.values().length).mapToObj(TriggerRule::combination).toList();

  /** Decides as soon as no unfinished task could change the answer, so timing never does. */
  public Decision decide(Set<Ending> seen, int unfinished) {
    if (unfinished == 0) {
      return seen.isEmpty() ? Decision.RUN : decideFinally(seen);
    }
    if (this == ALL_DONE) {
      return Decision.WAIT;
    }
    Decision agreed = null;
    for (Set<Ending> possible : COMBINATIONS) {
      if (possible.size() <= unfinished) {
        Set<Ending> all = EnumSet.copyOf(possible);
        all.addAll(seen);
        Decision decision = decideFinally(all);
        if (agreed != null && decision != agreed) {
          return Decision.WAIT;
        }
        agreed = decision;
      }
    }
    return requireNonNull(agreed);
  }

  private Decision decideFinally(Set<Ending> endings) {
    boolean success = endings.contains(Ending.SUCCESS);
    boolean skipped = endings.contains(Ending.SKIPPED);
    boolean bad = endings.contains(Ending.FAILED) || endings.contains(Ending.UPSTREAM_FAILED);
    return switch (this) {
      case ALL_SUCCESS -> bad ? Decision.UPSTREAM_FAILED : runIf(!skipped);
      case ALL_FAILED -> runIf(!success && !skipped);
      case ALL_DONE, ALWAYS -> Decision.RUN;
      case ALL_DONE_MIN_ONE_SUCCESS ->
          success || skipped ? runIf(!skipped) : Decision.UPSTREAM_FAILED;
      case ALL_SKIPPED -> runIf(!success && !bad);
      case ONE_SUCCESS -> bad && !success ? Decision.UPSTREAM_FAILED : runIf(success);
      case ONE_FAILED -> runIf(bad);
      case ONE_DONE -> runIf(success || endings.contains(Ending.FAILED));
      case NONE_FAILED -> bad ? Decision.UPSTREAM_FAILED : Decision.RUN;
      case NONE_FAILED_MIN_ONE_SUCCESS -> bad ? Decision.UPSTREAM_FAILED : runIf(success);
      case NONE_SKIPPED -> runIf(!skipped);
    };
  }

  private static Decision runIf(boolean condition) {
    return condition ? Decision.RUN : Decision.SKIP;
  }

  private static Set<Ending> combination(int bits) {
    Set<Ending> endings = EnumSet.noneOf(Ending.class);
    Ending[] all = Ending.values();
    BitSet.valueOf(new long[] {bits}).stream().forEach(bit -> endings.add(all[bit]));
    return endings;
  }
}

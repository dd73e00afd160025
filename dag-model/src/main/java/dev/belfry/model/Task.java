package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node of a DAG. */
public record Task(
    String id,
    Job job,
    List<String> upstream,
    TriggerRule rule,
    Order order,
    boolean allowFailure,
    @Nullable Poll poll,
    @Nullable String pool,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int priority,
    @Nullable Duration sla,
    @Nullable Duration deadline,
    Map<Hook, List<Job>> callbacks) {

  public boolean hasCallback(Hook hook) {
    return !callbacks.getOrDefault(hook, List.of()).isEmpty();
  }

  /** What the task waits for besides its upstream tasks. */
  public record Order(
      boolean dependsOnPast,
      boolean waitForDownstream,
      List<WaitFor> waitFor,
      @Nullable String teardownOf) {
    public boolean looksAtPreviousRun() {
      return dependsOnPast || waitForDownstream;
    }
  }

  public record WaitFor(
      String dag,
      @Nullable String task,
      Duration offset,
      @Nullable Duration allSince,
      boolean failIfFailed,
      Duration timeout) {}

  public record Poll(Duration every, Duration timeout) {}
}

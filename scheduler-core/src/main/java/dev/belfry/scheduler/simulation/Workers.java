package dev.belfry.scheduler.simulation;

import dev.belfry.model.text.Durations;
import dev.belfry.model.text.Times;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.WorkerId;
import dev.belfry.protocol.WorkerRole;
import dev.belfry.scheduler.engine.EngineSettings;
import dev.belfry.scheduler.engine.Input;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Plays the workers of a scenario. They start a task as soon as they have a free slot, and go on
 * during an outage.
 */
final class Workers {
  static final WorkerId WORKER = new WorkerId("simulator", "1");

  /** As rare as it can be without the attempt being lost. */
  private static final Duration BEAT = EngineSettings.DEFAULT_WORKER_TIMEOUT.minusMinutes(1);

  /** Takes what the workers say. */
  interface Line {
    /** Returns what takes the report back. */
    Runnable report(Instant at, String dagId, SpecificRecord body);
  }

  private static final class Attempt {
    final AttemptId id;
    final Scenario.Rule rule;
    final String queue;
    final Instant start;
    final Instant silentFrom;
    Instant end = Instant.MAX;
    Runnable takeBackResult = () -> {};

    Attempt(AttemptId id, String queue, Scenario.Rule rule, Instant start) {
      this.queue = queue;
      this.id = id;
      this.rule = rule;
      this.start = start;
      this.silentFrom = rule.silentAfter() == null ? Instant.MAX : start.plus(rule.silentAfter());
    }

    /** A worker that falls silent is replaced when the scheduler gives it up. */
    Instant freesSlotAt() {
      return end.isBefore(silentFrom)
          ? end
          : silentFrom.plus(EngineSettings.DEFAULT_WORKER_TIMEOUT);
    }
  }

  private final List<Scenario.Rule> rules;
  private final Set<Scenario.Rule> unusedRules;
  private final boolean beats;
  private final Line line;
  private final @Nullable QueueSlots slots;

  private final Map<AttemptId, Attempt> attempts = new HashMap<>();

  Workers(Scenario scenario, Line line) {
    this.rules = scenario.rules();
    this.unusedRules = new LinkedHashSet<>(rules);
    this.beats = scenario.losesWorkers();
    this.line = line;
    this.slots = scenario.workers() == null ? null : new QueueSlots(scenario.workers());
  }

  List<Scenario.Rule> unusedRules() {
    return List.copyOf(unusedRules);
  }

  boolean areLimited() {
    return slots != null;
  }

  /** When this queue next has a free slot, if nothing else happens. */
  Instant nextFreeSlot(String queue, Instant now) {
    return slots == null ? now : slots.nextFree(queue, now);
  }

  /** Takes a grant that a step has made on this input. */
  void obey(Grant grant, Input input, Instant now) {
    Attempt running = attempts.get(grant.getAttempt());
    if (grant.getKind() == GrantKind.START) {
      start(grant, ((Input.FreeSlot) input).queue(), now);
    } else if (running != null) {
      Instant end = now.plus(running.rule.stopsIn());
      if (end.isBefore(running.end)) {
        finish(running, end, AttemptOutcome.FAILED, "stopped");
      }
    }
  }

  /** The scheduler has read this message. */
  void delivered(SpecificRecord body, Instant now) {
    if (body instanceof AttemptResult result) {
      attempts.remove(result.getAttempt());
    } else if (body instanceof Heartbeat heartbeat) {
      Optional.ofNullable(attempts.get(heartbeat.getAttempts().get(0)))
          .ifPresent(attempt -> beatAfter(now, attempt));
    }
  }

  private void start(Grant grant, String queue, Instant now) {
    Scenario.Rule rule =
        rules.stream()
            .filter(candidate -> candidate.matches(grant))
            .findFirst()
            .orElse(Scenario.Rule.DEFAULT);
    unusedRules.remove(rule);
    var attempt = new Attempt(grant.getAttempt(), queue, rule, now);

    attempts.put(attempt.id, attempt);
    Long timeout = grant.getTimeoutMs();
    if (timeout != null && rule.takes().toMillis() > timeout) {
      finish(
          attempt,
          Times.earlier(now.plusMillis(timeout).plus(rule.stopsIn()), now.plus(rule.takes())),
          AttemptOutcome.TIMED_OUT,
          "stopped after its execution_timeout of " + Durations.format(Duration.ofMillis(timeout)));
    } else {
      finish(
          attempt,
          now.plus(rule.takes()),
          rule.outcome(),
          rule.outcome() == AttemptOutcome.FAILED ? "the scenario fails it" : null);
    }
    beatAfter(now, attempt);
  }

  /** A worker that falls silent is heard for the last time at that very moment. */
  private void beatAfter(Instant time, Attempt attempt) {
    Instant next = Times.earlier(time.plus(BEAT), attempt.silentFrom);
    if (beats && next.isAfter(time) && !next.isAfter(attempt.end)) {
      line.report(
          next,
          attempt.id.getDagId(),
          Heartbeat.newBuilder()
              .setWorker(WORKER)
              .setRole(WorkerRole.TASKS)
              .setAttempts(List.of(attempt.id))
              .build());
    }
  }

  private void finish(
      Attempt attempt, Instant end, AttemptOutcome outcome, @Nullable String error) {
    attempt.takeBackResult.run();
    if (slots != null && !attempt.end.equals(Instant.MAX)) {
      slots.free(attempt.queue, attempt.freesSlotAt());
    }
    attempt.end = end;
    if (slots != null) {
      slots.take(attempt.queue, attempt.freesSlotAt());
    }
    if (end.isBefore(attempt.silentFrom)) {
      attempt.takeBackResult =
          line.report(
              end,
              attempt.id.getDagId(),
              new AttemptResult(
                  attempt.id,
                  WORKER,
                  outcome,
                  end,
                  error,
                  attempt.rule.outputs(),
                  Map.of(),
                  null,
                  false,
                  null,
                  0L,
                  List.of(),
                  Duration.between(attempt.start, end).toMillis(),
                  null));
    }
  }
}

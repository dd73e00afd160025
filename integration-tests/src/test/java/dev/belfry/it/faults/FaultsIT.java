package dev.belfry.it.faults;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Threads;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Webhook;
import dev.belfry.it.faults.Evidence.Effect;
import dev.belfry.it.faults.Evidence.Fact;
import dev.belfry.it.faults.Fleet.Harm;
import dev.belfry.it.faults.Fleet.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * docs/reliability.md has the method. {@code -Dfaults} and {@code -Dseed} change its length and its
 * order.
 */
class FaultsIT {
  private static final int FAULTS = Integer.getInteger("faults", 8);
  private static final long SEED = Long.getLong("seed", 1);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void everyPromiseHoldsThroughTheFaults() throws IOException {
    try (var belfry = new Installation(folder);
        var webhook = new Webhook()) {
      Fleet fleet = Fleet.redundant(belfry);
      var trial = new Trial(belfry, fleet, webhook);
      trial.startLoad();

      var random = new Random(SEED);
      Deque<Map.Entry<Kind, Harm>> deck = new ArrayDeque<>();
      for (int count = 0; count < FAULTS; count++) {
        if (deck.isEmpty()) {
          fleet.feedGarbage(random);
          deck.addAll(shuffledDeck(random));
        }
        Map.Entry<Kind, Harm> card = deck.remove();
        System.out.println(count + 1 + " " + fleet.harm(card.getKey(), card.getValue(), random));
        Threads.pause(Duration.ofMillis(random.nextInt(3000)));
      }

      Evidence evidence = trial.awaitEveryPromiseKept();
      theCheckerNoticesEachKindOfTampering(evidence);
      report(evidence, webhook);
    }
  }

  /**
   * Each kind of process is killed before any is harmed in another way, so that a short run has the
   * worst.
   */
  private static List<Map.Entry<Kind, Harm>> shuffledDeck(Random random) {
    List<Map.Entry<Kind, Harm>> deck =
        new ArrayList<>(List.of(Map.entry(Kind.SCHEDULER, Harm.KILL_AND_WIPE)));
    for (Kind kind : Kind.values()) {
      Stream.of(Harm.KILL, Harm.FREEZE, Harm.STOP).forEach(harm -> deck.add(Map.entry(kind, harm)));
    }
    Collections.shuffle(deck, random);
    deck.sort(comparing(card -> card.getValue() != Harm.KILL));
    return deck;
  }

  private static void theCheckerNoticesEachKindOfTampering(Evidence sound) {
    Fact task =
        sound
            .of("TaskStateChanged")
            .filter(event -> event.has("state", "success") && event.has("dag_id", "chain_b"))
            .findFirst()
            .orElseThrow();
    Fact run =
        sound
            .of("DagRunStateChanged")
            .filter(event -> event.has("state", "queued"))
            .skip(20)
            .findFirst()
            .orElseThrow();
    Effect start = sound.effects("start").findFirst().orElseThrow();
    BiConsumer<String, Consumer<Evidence>> notices =
        (promise, tampering) -> {
          Evidence tampered = sound.copy();
          tampered.faults().clear();
          long before =
              new Checker(tampered)
                  .violations().stream().filter(violation -> violation.startsWith(promise)).count();
          tampering.accept(tampered);
          assertThat(
                  new Checker(tampered)
                      .violations().stream()
                          .filter(violation -> violation.startsWith(promise))
                          .count())
              .as(promise)
              .isGreaterThan(before);
        };
    notices.accept("sequence", evidence -> evidence.events().remove(task));
    notices.accept("sequence", evidence -> evidence.events().add(task));
    notices.accept("slot", evidence -> evidence.events().remove(run));
    notices.accept("slot", evidence -> evidence.events().add(run));
    notices.accept("start", evidence -> evidence.effects().add(start));
    notices.accept(
        "orphan",
        evidence ->
            evidence
                .faults()
                .add(
                    new Fleet.Fault(
                        Kind.TASK_WORKER,
                        Harm.KILL,
                        start.process(),
                        "",
                        start.at().minusSeconds(9),
                        start.at())));
    notices.accept("run", evidence -> evidence.events().add(run));
    notices.accept(
        "run",
        evidence -> evidence.effects().removeIf(effect -> effect.attempt().equals(task.attempt())));
    notices.accept("callback", evidence -> evidence.delivered().clear());
    notices.accept(
        "miss",
        evidence ->
            evidence
                .events()
                .add(task.with("type", "SlaMissed").with("due_at", task.text("end_date"))));
    notices.accept("timeout", evidence -> evidence.events().add(task.with("cause", "timeout")));
    notices.accept("loss", evidence -> evidence.events().add(task.with("cause", "lost")));
  }

  private static void report(Evidence evidence, Webhook webhook) {
    System.out.println(
        "Events: "
            + evidence.events().stream()
                .collect(
                    Collectors.groupingBy(
                        event -> event.text("type"), TreeMap::new, Collectors.counting())));
    System.out.printf(
        "Runs: %d. Attempts: %d, of which %d were lost. Webhook requests: %d, for %d callbacks.%n",
        evidence.of("DagRunStateChanged").map(Fact::run).distinct().count(),
        evidence.effects("start").count(),
        evidence.of("TaskStateChanged").filter(task -> task.has("cause", "lost")).count(),
        webhook.at("/taking").size(),
        evidence.delivered().size());
    System.out.println(
        "From a scheduler's kill until every DAG had an event again: "
            + evidence.faults().stream()
                .filter(fault -> fault.kind() == Kind.SCHEDULER && fault.harm() == Harm.KILL)
                .map(
                    fault ->
                        evidence.events().stream()
                            .filter(
                                event ->
                                    !event.has("dag_id", "garbage")
                                        && !event.is("DagChanged")
                                        && event
                                            .time("occurred_at")
                                            .isAfter(fault.from().plusMillis(200)))
                            .collect(
                                Collectors.toMap(
                                    event -> event.text("dag_id"),
                                    event ->
                                        Duration.between(fault.from(), event.time("occurred_at")),
                                    (first, later) -> first))
                            .values()
                            .stream()
                            .max(Comparator.naturalOrder())
                            .orElseThrow())
                .toList());
  }
}

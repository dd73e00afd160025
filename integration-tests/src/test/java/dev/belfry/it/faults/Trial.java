package dev.belfry.it.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.client.history.Latest;
import dev.belfry.commands.CommandKind;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Webhook;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;

/** Puts the load on a fleet, and after the faults holds what happened against the promises. */
record Trial(Installation belfry, Fleet fleet, Webhook webhook) {
  /** Those of this installation, which they know by its state folder. */
  private static final String LIST_TASK_PROCESSES =
      "grep -lsaF \"$XDG_STATE_HOME\" /proc/[0-9]*/environ | xargs -r grep -lsa BELFRY_TASK_ID= || true";

  void startLoad() {
    webhook.answer = path -> path.equals("/taking") ? 200 : 503;
    belfry.write("work", Load.SCRIPT);
    belfry.run("pool", "p", 2);
    belfry.publish(Load.documents(webhook.url()));
    belfry.awaitLines("effects", 100);
  }

  Evidence awaitEveryPromiseKept() {
    Map<String, String> documents = Load.documents(webhook.url());
    // Every DAG must still be creating runs, and only then is it paused.
    Instant calm = Instant.now();
    Supplier<Evidence> gather = () -> Evidence.gather(belfry, webhook, fleet.faults);
    await()
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofSeconds(3))
        .untilAsserted(
            () ->
                assertThat(
                        gather
                            .get()
                            .of("DagRunStateChanged")
                            .filter(run -> run.time("logical_date").isAfter(calm))
                            .map(run -> run.text("dag_id"))
                            .distinct())
                    .containsAll(documents.keySet()));
    // Another DAG waits for chain_a, which may still be catching up.
    documents.keySet().stream()
        .filter(dag -> !dag.equals("chain_a"))
        .forEach(dag -> belfry.send(CommandKind.PAUSE, dag, null, 1));
    Instant paused = Instant.now();
    await()
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofSeconds(2))
        .until(
            () ->
                !Latest.runs(
                        belfry.cluster(), "chain_a", run -> run.getLogicalDate().isAfter(paused), 1)
                    .isEmpty());
    belfry.send(CommandKind.PAUSE, "chain_a", null, 1);
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofSeconds(3))
        .untilAsserted(() -> assertThat(new Checker(gather.get()).violations()).isEmpty());

    Evidence evidence = gather.get();
    fleet.assertAllAlive();
    assertThat(belfry.other("bash", "-c", LIST_TASK_PROCESSES).succeeded()).isEmpty();
    return evidence;
  }
}

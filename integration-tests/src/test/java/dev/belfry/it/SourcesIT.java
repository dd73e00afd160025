package dev.belfry.it;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Cluster;
import dev.belfry.client.CommandClient;
import dev.belfry.client.Topic;
import dev.belfry.client.history.PublishedDag;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Verdict;
import dev.belfry.events.DagChanged;
import dev.belfry.harness.Http;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourcesIT {
  @TempDir static Path folder;
  private static Installation belfry;

  @BeforeAll
  static void launch() {
    belfry = new Installation(folder);
    belfry.launchWithout("task-worker", "callback-worker", "console");
  }

  @AfterAll
  static void stop() {
    belfry.close();
  }

  private static void write(String team, String dag, String rest) {
    belfry.write(
        team + "/" + dag + ".yaml",
        "dag_id: " + dag + "\n" + rest + "\ntasks: {a: {noop: true}}\n");
  }

  @Test
  void aPruneDeletesOnlyItsOwnSourcesDags() throws IOException {
    write("ads", "clicks", "owner: ann");
    write("shop", "orders", "owner: sam");
    write("shop", "stock", "schedule: {after: ordres}");
    belfry.run("publish", "ads", "--source", "ads");
    Program shop = belfry.start("publish", "shop", "--source", "shop");
    shop.succeeded();
    assertThat(shop.err())
        .contains("there is no DAG ordres, so stock will wait", "did you mean 'orders'");
    Files.delete(folder.resolve("shop/stock.yaml"));
    write("shop", "orders", "owner: sue");

    assertThat(belfry.start("publish", "shop", "--prune").status()).isEqualTo(2);
    assertThat(belfry.run("publish", "shop", "--source", "shop", "--prune", "--dry-run"))
        .contains("-owner: sam\n  +owner: sue", "dry run: would delete stock")
        .doesNotContain("clicks");
    belfry.run("publish", "shop", "--source", "shop", "--prune");
    assertThat(PublishedDag.read(belfry.cluster(), null))
        .containsKeys("clicks", "orders")
        .doesNotContainKey("stock");

    write("shop", "clicks", "owner: sue");
    for (String how : List.of("--dry-run", "--prune")) {
      Program clash = belfry.start("publish", "shop", "--source", "shop", how);
      assertThat(clash.status()).isEqualTo(1);
      assertThat(clash.err()).contains("clicks belongs to the source ads, not to shop");
    }
    belfry.run("publish", "shop", "--source", "shop", "--take-over");
    assertThat(belfry.events("clicks", DagChanged.class))
        .extracting(DagChanged::getSource)
        .containsExactly("ads", "ads", "shop");
  }

  @Test
  void aDagOutlastsItsEvents() {
    belfry.publish("ancient", "description: kept\nschedule: '0 2 * * *'\ntasks: {a: {noop: true}}");
    Cluster cluster = belfry.cluster();
    try (Admin admin = cluster.admin();
        var reader = cluster.reader()) {
      TopicPartition events = cluster.partitions(reader, Topic.DAG_EVENTS, "ancient").get(0);
      assertThat(cluster.partitions(reader, Topic.DAG_EVENTS, "clicks"))
          .as("the other test's events stay")
          .doesNotContain(events);
      cluster.await(admin.deleteRecords(Map.of(events, RecordsToDelete.beforeOffset(-1))).all());
    }

    assertThat(belfry.events("ancient")).isEmpty();
    assertThat(belfry.run("dags")).contains("ancient");
    assertThat(belfry.run("next", "ancient")).contains("02:00:00");
    belfry.run("runs", "ancient");
    belfry.role("console");
    Http console = Http.console(belfry, "console.token");
    eventually(
        () -> assertThat(console.get("/dags").body()).contains("/dags/ancient", "0 2 * * *"));
    assertThat(console.get("/dags/ancient/versions").body()).contains("description: kept");
  }

  @Test
  void anIdThatHasBeenUsedIsRefusedForAnyOtherCommand() {
    belfry.publish("ids", "tasks: {a: {noop: true}}");
    Command trigger = CommandClient.command(CommandKind.TRIGGER, "ids");
    Command pause = Command.newBuilder(trigger).setKind(CommandKind.PAUSE).build();
    Command resize =
        Command.newBuilder(trigger)
            .setKind(CommandKind.SET_POOL)
            .setDagId("")
            .setPool("db")
            .setSlots(1)
            .build();

    try (var client = new CommandClient(belfry.cluster(), Program.TIMEOUT)) {
      CommandResult first = client.send(trigger);
      assertThat(Stream.of(pause, resize).map(client::send))
          .allMatch(
              result ->
                  result.getVerdict() == Verdict.REFUSED
                      && result.getMessage().contains("different request"));
      assertThat(client.send(trigger)).isEqualTo(first);
    }
  }
}

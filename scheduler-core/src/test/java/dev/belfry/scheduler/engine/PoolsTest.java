package dev.belfry.scheduler.engine;

import static dev.belfry.scheduler.engine.Floods.finish;
import static dev.belfry.scheduler.engine.Floods.tasks;
import static dev.belfry.scheduler.engine.Floods.trigger;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.commands.CommandKind;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.model.Limits;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.PoolRelease;
import dev.belfry.protocol.PoolStatus;
import dev.belfry.protocol.Ticket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PoolsTest {
  private static final String POOLED = "default_args: {pool: db}, ";

  private static List<String> holders(DrivenPool pool) {
    return pool.granted.stream().map(Ticket::getDagId).toList();
  }

  @Test
  void theLineGoesByPriorityThenByDateAndKeepsTheOldKeysForPriorityZero() {
    var dag = new Driven("tasks: {a: {shell: x}}");
    var pool = new DrivenPool(dag, 0);
    Instant old = dag.now.minusSeconds(60);
    pool.request("lowest", -Limits.PRIORITY, old);
    pool.request("low", -1, old);
    pool.request("plain", 0, dag.now);
    pool.request("older", 0, old);
    pool.request("high", 2, dag.now);
    pool.request("highest", Limits.PRIORITY, dag.now);

    assertThat(pool.line()).containsExactly("1000000=1", "2=1", "0=2", "-1=1", "-1000000=1");
    assertThat(pool.rows.get("pool/db\0line/8000019cabd83800/8000000000000003")).isNotNull();
    pool.resize(6);
    assertThat(holders(pool)).containsExactly("highest", "high", "older", "plain", "low", "lowest");
    assertThat(pool.line()).isEmpty();
  }

  @Test
  void theLastRankOfAStatusStandsForTheLowerOnesAndARecountKeepsThem() {
    var dag = new Driven("tasks: {a: {shell: x}}");
    var pool = new DrivenPool(dag, 0);
    IntStream.range(0, 50).forEach(priority -> pool.request("d" + priority, priority, dag.now));
    List<String> line = pool.line();
    pool.rows.put("pool/db\0", new byte[] {(byte) 0xff});
    pool.resize(0);

    assertThat(line).hasSize(32).startsWith("49=1").endsWith("18=19").isEqualTo(pool.line());
  }

  @Test
  void tasksThatWaitBehindTheirRunsTicketsAreCounted() {
    var dag = new Driven(POOLED + "tasks: {" + tasks(2000) + ", low: {shell: x, priority: -1}}");
    var pool = new DrivenPool(dag, 1);
    dag.send(dag.command(CommandKind.TRIGGER));
    pool.converse();
    assertThat(pool.status.getWaiting()).isEqualTo(2000);
    assertThat(pool.line()).containsExactly("0=1999", "-1=1");

    dag.succeed(dag.start());
    pool.converse();
    assertThat(pool.status.getWaiting()).isEqualTo(1999);

    dag.send(dag.command(CommandKind.CANCEL));
    pool.converse();
    assertThat(pool.status).isEqualTo(new PoolStatus(1, 0, 0, List.of(), List.of()));
    assertThat(pool.granted).as("no permit went to a cancelled task").hasSize(2);
  }

  @Test
  void aDeletedDagsWaitersLeaveAfterItsFirstStep() {
    var dag = new Driven(POOLED + "max_active_runs: 20000, tasks: {a: {shell: x}}");
    var pool = new DrivenPool(dag, 1);
    trigger(dag, 20_000);
    pool.converse();
    pool.request("other", 0, dag.now);
    assertThat(pool.status.getWaiting()).isEqualTo(20_000);

    dag.send(dag.command(CommandKind.DELETE));
    pool.readMail();
    assertThat(holders(pool)).containsExactly("d", "other");
    assertThat(pool.status.getWaiting()).isZero();
    pool.load.assertWithinBudget();
  }

  @ParameterizedTest
  @EnumSource(names = {"CANCEL", "DELETE"})
  void aStoppedRunsWaitersLeaveAfterItsFirstStepAndItsTeardownStillRuns(CommandKind stop) {
    var dag =
        new Driven(
            POOLED
                + "max_active_tasks: 5000, tasks: {up: {shell: x, pool: null}, down: {shell: x, teardown_of: up, upstream: up}, "
                + tasks(3000)
                + "}");
    var pool = new DrivenPool(dag, 1);
    dag.send(dag.command(CommandKind.TRIGGER));
    finish(dag);
    dag.succeed(dag.start());
    pool.converse();
    Ticket other = pool.request("other", 0, dag.now.minusSeconds(1));

    dag.send(dag.command(stop));
    pool.readMail();
    assertThat(holders(pool)).containsExactly("d", "other");
    assertThat(pool.status.getWaiting()).isZero();

    pool.send(new PoolRelease(other));
    pool.converse();
    assertThat(pool.granted).hasSize(3);
    assertThat(dag.start().getTaskId()).isEqualTo("down");
  }

  @Test
  void aPermitThatWasGivenBackStartsNothingHalfWayThroughAComeback() {
    var dag = new Driven(POOLED + "max_active_runs: 2000, tasks: {a: {shell: x}}");
    var pool = new DrivenPool(dag, 2000);
    trigger(dag, 2000);
    pool.converse();
    byte[] version = dag.store("version/1", new byte[] {1});
    dag.restart();
    dag.pass(Duration.ofMinutes(2));
    pool.readMail();
    assertThat(pool.status.getUsed()).isZero();

    dag.store("version/1", version);
    dag.now = dag.now.plusSeconds(60);
    dag.wake();
    String lastRun = dag.keys().stream().filter(key -> key.startsWith("run/")).toList().get(1999);
    dag.apply(
        new Input.FreeSlot(Driven.WORKER, 1, "default", lastRun.substring("run/".length()), 1));
    assertThat(dag.all(Grant.class)).isEmpty();
    assertThat(dag.last(TaskStateChanged.class).getRunId()).isEqualTo("r1999");

    pool.converse();
    assertThat(pool.status.getUsed()).isEqualTo(2000);
    assertThat(dag.ready.tasksOn("default")).isEqualTo(2000);
  }
}

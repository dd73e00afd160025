package dev.belfry.it.mishaps;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.TopicReader;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkersIT {
  /** It notes each start, and whether anything that started before it is still running. */
  private static final String WORK =
      "shell: 'for pid in $(cat pids); do kill -0 $pid && echo {{ task_id }} >> overlaps; done; echo $$ >> pids; [ {{ task_id }}{{ attempt }} != job1 ] || exec sleep 300'";

  @TempDir Path folder;
  @AutoClose private Installation belfry;

  @BeforeEach
  void prepare() {
    belfry = new Installation(folder);
    belfry.write("pids", "");
  }

  @Test
  void nothingRunsBesideTheAttemptOfAWorkerThatIsCutOff() throws IOException {
    belfry.environment.put("BELFRY_WORKER_TIMEOUT", "20s");
    belfry.launch(Installation.Provider.EMBEDDED, "task-worker", "callback-worker", "console");
    var mishaps = new Mishaps(belfry, "nowhere");
    var far = new AtomicReference<Monitored>();
    mishaps.start(
        () -> {
          far.set(Monitored.start(belfry, "task-worker"));
          return far.get().program();
        });
    far.get().awaitReady();
    for (String dag : List.of("cleared", "cancelled")) {
      belfry.write(dag + "/pids", "");
      String work = WORK.replace("shell: '", "shell: 'cd " + dag + "; ");
      belfry.publish(
          dag,
          "tasks: {up: {noop: true}, job: {%s, upstream: up}, down: {%s, upstream: job, teardown_of: up}}"
              .formatted(work, work));
      belfry.trigger(dag, "r");
      belfry.awaitLines(dag + "/pids", 1);
    }
    belfry.role("task-worker");

    mishaps.cutOffFromKafka(true);
    belfry.run("clear", "cleared", "r", "--task", "job");
    belfry.send(CommandKind.CANCEL, "cancelled", "r", 1);
    assertThat(belfry.run("why", "cancelled")).contains("down: attempt 1 of job was told to stop");
    far.get().awaitUnready("does not answer");
    belfry.awaitRun("cleared", "r", RunState.SUCCESS);
    belfry.awaitRun("cancelled", "r", RunState.CANCELLED);

    assertThat(List.of(belfry.lines("cleared/pids").size(), belfry.lines("cancelled/pids").size()))
        .containsExactly(3, 2);
    assertThat(List.of(belfry.lines("cleared/overlaps"), belfry.lines("cancelled/overlaps")))
        .allMatch(List::isEmpty);
    assertThat(far.get().program().err()).contains("Attempt 1 of job in cleared r is lost");
    mishaps.cutOffFromKafka(false);
    far.get().awaitReady();
  }

  @Test
  void aKilledWorkerComesBackUnderItsOwnNameThoughAnotherIsFreeAndItsRunCanBeClearedAtOnce() {
    belfry.launchWithout("task-worker", "callback-worker", "console");
    Monitored first = Monitored.start(belfry, "task-worker");
    first.awaitReady();
    belfry.publish(
        "slow", "tasks: {a: {shell: 'echo >> began; until [ -f go ]; do sleep 0.1; done'}}");
    belfry.trigger("slow", "r");
    belfry.awaitLines("began", 1);
    first.program().signal("TERM");
    first.awaitUnready("stopping");
    eventually(
        () ->
            assertThat(TopicReader.statuses(belfry.cluster(), null))
                .anyMatch(
                    status -> status.getWorker() != null && status.getWorker().getDraining()));
    Program second = belfry.role("task-worker");
    belfry.write("go", "");
    assertThat(first.program().status()).isZero();
    belfry.publish("d", "tasks: {job: {" + WORK + "}}");
    belfry.trigger("d", "r");
    belfry.awaitLines("pids", 1);

    second.close();
    belfry.send(CommandKind.CANCEL, "d", "r", 1);
    belfry.send(CommandKind.CLEAR, "d", "r", 1);

    assertThat(belfry.role("task-worker").out()).isEqualTo(second.out());
    belfry.awaitRun("d", "r", RunState.SUCCESS);
  }

  @Test
  void aTaskThatOutlivesTheLeaseOfAFrozenWorkerIsLostAndHasNotFailedByItself() {
    belfry.environment.put("BELFRY_WORKER_TIMEOUT", "8s");
    belfry.launchWithout("scheduler", "task-worker", "callback-worker", "console");
    Program scheduler = belfry.role("scheduler");
    Program worker = belfry.role("task-worker");
    belfry.publish("d", "tasks: {job: {" + WORK + "}}");
    belfry.trigger("d", "r");
    belfry.awaitLines("pids", 1);
    // Without a scheduler, the verdict is the worker's own.
    scheduler.terminate();
    worker.signal("STOP");
    belfry.awaitProcessesGone("pids");
    worker.signal("CONT");
    belfry.role("scheduler");
    belfry.awaitRun("d", "r", RunState.FAILED);

    assertThat(belfry.events("d", TaskStateChanged.class))
        .last()
        .satisfies(
            task -> {
              assertThat(task.getCause()).isEqualTo(Cause.LOST);
              assertThat(task.getError()).contains("frozen");
            });
  }
}

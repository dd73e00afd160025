package dev.belfry.benchmarks;

import dev.belfry.harness.Installation;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityOptions;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.schedules.Schedule;
import io.temporal.client.schedules.ScheduleActionStartWorkflow;
import io.temporal.client.schedules.ScheduleClient;
import io.temporal.client.schedules.ScheduleIntervalSpec;
import io.temporal.client.schedules.ScheduleOptions;
import io.temporal.client.schedules.ScheduleSpec;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Temporal's single-process server on a SQLite file, with a Java worker. A DAG is a workflow, and
 * its callback a last activity.
 */
public final class Temporal implements Contender {
  private static final String QUEUE = "benchmark";

  @ActivityInterface
  public interface Shell {
    void stamp(String file);
  }

  @WorkflowInterface
  public interface Flow {
    @WorkflowMethod
    void run(String dag);
  }

  /** Temporal creates one for each run. */
  public static final class Flows implements Flow {
    private final Shell shell =
        Workflow.newActivityStub(
            Shell.class,
            ActivityOptions.newBuilder().setStartToCloseTimeout(Duration.ofMinutes(1)).build());

    @Override
    public void run(String dag) {
      switch (dag) {
        case "slot" -> shell.stamp(dag);
        case "chain" ->
            IntStream.rangeClosed(0, LENGTH)
                .forEach(task -> shell.stamp(task < LENGTH ? dag : "callback"));
        default ->
            Promise.allOf(
                    IntStream.range(0, WIDTH)
                        .mapToObj(task -> Async.procedure(shell::stamp, "wide"))
                        .toList())
                .get();
      }
    }
  }

  private final WorkflowServiceStubs service;
  private final WorkflowClient client;
  private final WorkerFactory workers;

  Temporal(Installation installation) {
    int port = Installation.freePort();
    installation
        .other(
            "temporal",
            "server",
            "start-dev",
            "--headless",
            "--ip",
            "127.0.0.1",
            "--port",
            port,
            "--db-filename",
            "temporal.db")
        .printed("Metrics:");
    service =
        WorkflowServiceStubs.newServiceStubs(
            WorkflowServiceStubsOptions.newBuilder().setTarget("127.0.0.1:" + port).build());
    client = WorkflowClient.newInstance(service);
    workers = WorkerFactory.newInstance(client);
    Worker worker = workers.newWorker(QUEUE);
    worker.registerWorkflowImplementationTypes(Flows.class);
    worker.registerActivitiesImplementations(
        (Shell) file -> Ceilings.bash(SharedWork.stamp(installation.folder.resolve(file))));
    workers.start();
  }

  private static WorkflowOptions options() {
    return WorkflowOptions.newBuilder()
        .setTaskQueue(QUEUE)
        .setWorkflowId(UUID.randomUUID().toString())
        .build();
  }

  @Override
  public void trigger(List<String> dags, int times) {
    for (int round = 0; round < times; round++) {
      dags.forEach(dag -> client.newUntypedWorkflowStub("Flow", options()).start(dag));
    }
  }

  @Override
  public void setSlotPaused(boolean paused) {
    ScheduleClient schedules = ScheduleClient.newInstance(service);
    if (paused) {
      schedules.getHandle("slot").delete();
      return;
    }
    schedules.createSchedule(
        "slot",
        Schedule.newBuilder()
            .setAction(
                ScheduleActionStartWorkflow.newBuilder()
                    .setWorkflowType(Flow.class)
                    .setArguments("slot")
                    .setOptions(options())
                    .build())
            .setSpec(
                ScheduleSpec.newBuilder()
                    .setIntervals(
                        List.of(new ScheduleIntervalSpec(Duration.ofSeconds(SLOT_SECONDS))))
                    .build())
            .build(),
        ScheduleOptions.newBuilder().build());
  }

  @Override
  public List<Long> processes() {
    return List.of();
  }

  @Override
  public void close() {
    workers.shutdownNow();
    service.shutdownNow();
  }
}

package dev.belfry.console.query;

import static java.util.Objects.requireNonNull;

import dev.belfry.console.store.Database;
import dev.belfry.protocol.Awaited;
import dev.belfry.protocol.DeadLetter;
import dev.belfry.protocol.Delivery;
import dev.belfry.protocol.PoolStatus;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.WorkerStatus;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.Json;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How things stand now: waits, workers, pools and dead letters. */
public record StatusQueries(Database database, Decoder decoder, Clock clock) {
  /** Three heartbeats. */
  private static final Duration SILENCE = Duration.ofSeconds(45);

  public record BackfillInfo(
      String backfillId, Instant from, Instant to, long total, long finished, long failed) {}

  public record WorkerInfo(
      String name,
      String role,
      List<String> queues,
      int slots,
      int busy,
      Instant seenAt,
      boolean alive,
      boolean draining,
      long clockSkewMs) {}

  public record QueueInfo(
      String name, int taskWorkers, int slots, int callbackWorkers, int waitingRuns) {
    public boolean starves() {
      return waitingRuns > 0 && taskWorkers == 0;
    }
  }

  /** It names ten holders at most. */
  public record PoolInfo(
      String name,
      @Nullable Integer slots,
      int used,
      int waiting,
      List<WaitQueries.Place> holders) {}

  record Waiting(String queue, int runs) {}

  public record DeadLetterInfo(
      String callbackId,
      String dagId,
      @Nullable String runId,
      @Nullable String taskId,
      String callback,
      int attempts,
      String error,
      Instant diedAt) {}

  public List<BackfillInfo> backfills(String dagId) {
    return of(dagId, null).map(Status::getDag).stream()
        .flatMap(dag -> dag.getBackfills().stream())
        .map(
            backfill ->
                new BackfillInfo(
                    backfill.getBackfillId(),
                    backfill.getFrom(),
                    backfill.getTo(),
                    backfill.getTotal(),
                    backfill.getFinished(),
                    backfill.getFailed()))
        .toList();
  }

  public List<WorkerInfo> workers() {
    return where("kind = 'WorkerStatus'").stream()
        .map(
            status -> {
              WorkerStatus worker = requireNonNull(status.getWorker());
              boolean isAlive = worker.getSeenAt().plus(SILENCE).isAfter(clock.instant());
              return new WorkerInfo(
                  nameOf(status),
                  AvroJson.word(worker.getRole()),
                  worker.getQueues(),
                  worker.getSlots(),
                  isAlive ? worker.getBusy() : 0,
                  worker.getSeenAt(),
                  isAlive,
                  worker.getDraining(),
                  worker.getSkewMs());
            })
        .sorted(Comparator.comparing(WorkerInfo::name))
        .toList();
  }

  /** Those that a known worker names or a task waits in, with the workers that are alive. */
  public List<QueueInfo> queues() {
    List<WorkerInfo> workers = workers();
    Map<String, Integer> waiting =
        database
            .list(
                Waiting.class,
                "select value queue, count(*) runs from statuses, json_each(queues) where queues is not null group by value")
            .stream()
            .collect(Collectors.toMap(Waiting::queue, Waiting::runs));
    return Stream.concat(
            workers.stream().flatMap(worker -> worker.queues().stream()), waiting.keySet().stream())
        .distinct()
        .sorted()
        .map(
            queue -> {
              List<WorkerInfo> alive =
                  workers.stream()
                      .filter(
                          worker ->
                              worker.alive()
                                  && !worker.draining()
                                  && worker.queues().contains(queue))
                      .toList();
              int forTasks =
                  (int) alive.stream().filter(worker -> worker.role().equals("tasks")).count();
              return new QueueInfo(
                  queue,
                  forTasks,
                  alive.stream().mapToInt(WorkerInfo::slots).sum(),
                  alive.size() - forTasks,
                  waiting.getOrDefault(queue, 0));
            })
        .toList();
  }

  public List<PoolInfo> pools() {
    return where("kind = 'PoolStatus'").stream()
        .map(StatusQueries::poolOf)
        .sorted(Comparator.comparing(PoolInfo::name))
        .toList();
  }

  Optional<PoolInfo> pool(String name) {
    return withKey("pool/" + name + "/").map(StatusQueries::poolOf);
  }

  /** The statuses of the pool or the queue in whose line a task may stand. */
  List<Status> linesOf(Awaited awaited) {
    if (awaited.getPool() != null) {
      return where("key = ?", "pool/" + awaited.getPool() + "/");
    }
    return awaited.getQueue() == null ? List.of() : where("kind = 'QueueStatus'");
  }

  /** Newest first. */
  public Page<DeadLetterInfo> deadLetters(DagChoice dags, Page.Request page) {
    var keyset =
        new Keyset(
            database,
            dags.narrow(Selection.of("statuses").and("kind = 'DeadLetter'"), "owner"),
            "rowid",
            List.of("since", "key"),
            true);
    return keyset
        .page(
            page,
            keyset.count(Integer.MAX_VALUE),
            byte[].class,
            "select avro from json_each(?) wanted cross join statuses on statuses.rowid = value")
        .map(avro -> letterOf((Status) decoder.decode(Status.class, avro)));
  }

  public Optional<DeadLetterInfo> deadLetter(String dagId, String callbackId) {
    return withKey(dagId + "/dead/" + callbackId).map(StatusQueries::letterOf);
  }

  /** The status of a run, or for null of the DAG. */
  Optional<Status> of(String dagId, @Nullable String runId) {
    return withKey(dagId + "/" + (runId == null ? "" : "run/" + runId));
  }

  private static PoolInfo poolOf(Status status) {
    PoolStatus pool = requireNonNull(status.getPool());
    return new PoolInfo(
        nameOf(status),
        pool.getSlots(),
        pool.getUsed(),
        pool.getWaiting(),
        pool.getHolders().stream()
            .map(
                holder ->
                    new WaitQueries.Place(holder.getDagId(), holder.getRunId(), holder.getTaskId()))
            .toList());
  }

  static DeadLetterInfo letterOf(Status status) {
    DeadLetter letter = requireNonNull(status.getDeadLetter());
    Delivery delivery = letter.getDelivery();
    Map<String, @Nullable Object> event = Json.readObject(delivery.getEvent());
    return new DeadLetterInfo(
        delivery.getCallbackId(),
        status.getOwner(),
        Objects.toString(event.get("run_id"), null),
        Objects.toString(event.get("task_id"), null),
        delivery.getCallback().getName(),
        delivery.getAttempt(),
        letter.getError(),
        letter.getDiedAt());
  }

  private List<Status> where(String clause, Object... arguments) {
    return database
        .list(byte[].class, "select avro from statuses where " + clause, arguments)
        .stream()
        .map(avro -> (Status) decoder.decode(Status.class, avro))
        .toList();
  }

  Optional<Status> withKey(String key) {
    return where("key = ?", key).stream().findFirst();
  }

  private static String nameOf(Status status) {
    return status.getOwner().substring(status.getOwner().indexOf('/') + 1);
  }
}

package dev.belfry.console.query;

import static java.util.Objects.requireNonNull;

import dev.belfry.console.store.Database;
import dev.belfry.protocol.DeadLetter;
import dev.belfry.protocol.Delivery;
import dev.belfry.protocol.PoolStatus;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.Wait;
import dev.belfry.protocol.WorkerStatus;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.Cluster;
import dev.belfry.schemas.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How things stand now: waits, workers, pools and dead letters. */
public record StatusQueries(Database database, Cluster cluster) {
  /** Three heartbeats. */
  private static final Duration SILENCE = Duration.ofSeconds(45);

  public record WaitInfo(
      @Nullable String taskId, String reason, @Nullable String remedy, boolean blocked) {
    static WaitInfo of(Wait wait) {
      return new WaitInfo(wait.getTaskId(), wait.getReason(), wait.getRemedy(), wait.getBlocked());
    }
  }

  public record BackfillInfo(Instant from, Instant to, long total, long finished, long failed) {}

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

  public record QueueInfo(String name, int taskWorkers, int slots, int callbackWorkers) {}

  public record PoolInfo(String name, @Nullable Integer slots, int used, int waiting) {}

  public record DeadLetterInfo(
      String callbackId,
      String dagId,
      @Nullable String runId,
      String callback,
      int attempts,
      String error,
      Instant diedAt) {}

  public List<WaitInfo> waits(String dagId, @Nullable String runId) {
    return withKey(dagId + "/" + (runId == null ? "" : "run/" + runId)).stream()
        .flatMap(status -> waitsOf(status).stream())
        .map(WaitInfo::of)
        .toList();
  }

  public List<BackfillInfo> backfills(String dagId) {
    return withKey(dagId + "/").map(Status::getDag).stream()
        .flatMap(dag -> dag.getBackfills().stream())
        .map(
            backfill ->
                new BackfillInfo(
                    backfill.getFrom(),
                    backfill.getTo(),
                    backfill.getTotal(),
                    backfill.getFinished(),
                    backfill.getFailed()))
        .toList();
  }

  public List<WorkerInfo> workers() {
    return where("kind = 'WorkerStatus' order by key").stream()
        .map(
            status -> {
              WorkerStatus worker = requireNonNull(status.getWorker());
              return new WorkerInfo(
                  nameOf(status),
                  AvroJson.word(worker.getRole()),
                  worker.getQueues(),
                  worker.getSlots(),
                  worker.getBusy(),
                  worker.getSeenAt(),
                  worker.getSeenAt().plus(SILENCE).isAfter(Instant.now()),
                  worker.getDraining(),
                  worker.getSkewMs());
            })
        .toList();
  }

  /** Those that a known worker names, with the workers that are alive. */
  public List<QueueInfo> queues() {
    List<WorkerInfo> workers = workers();
    return workers.stream()
        .flatMap(worker -> worker.queues().stream())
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
                  alive.size() - forTasks);
            })
        .toList();
  }

  public List<PoolInfo> pools() {
    return where("kind = 'PoolStatus' order by key").stream()
        .map(
            status -> {
              PoolStatus pool = requireNonNull(status.getPool());
              return new PoolInfo(
                  nameOf(status), pool.getSlots(), pool.getUsed(), pool.getWaiting());
            })
        .toList();
  }

  public Page<DeadLetterInfo> deadLetters(Page.Request page) {
    return page.of(where("kind = 'DeadLetter' order by rowid desc" + page.sql()))
        .map(
            status -> {
              DeadLetter letter = requireNonNull(status.getDeadLetter());
              Delivery delivery = letter.getDelivery();
              return new DeadLetterInfo(
                  delivery.getCallbackId(),
                  status.getOwner(),
                  Objects.toString(Json.readObject(delivery.getEvent()).get("run_id"), null),
                  delivery.getCallback().getName(),
                  delivery.getAttempt(),
                  letter.getError(),
                  letter.getDiedAt());
            });
  }

  static List<Wait> waitsOf(Status status) {
    return status.getRun() != null
        ? status.getRun().getWaits()
        : status.getDag() != null ? status.getDag().getWaits() : List.of();
  }

  List<Status> where(String clause, Object... arguments) {
    return database
        .list(byte[].class, "select avro from statuses where " + clause, arguments)
        .stream()
        .map(avro -> cluster.wire().decode(Status.class, null, avro))
        .toList();
  }

  private Optional<Status> withKey(String key) {
    return where("key = ?", key).stream().findFirst();
  }

  private static String nameOf(Status status) {
    return status.getOwner().substring(status.getOwner().indexOf('/') + 1);
  }
}

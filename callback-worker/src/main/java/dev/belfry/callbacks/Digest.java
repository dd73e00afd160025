package dev.belfry.callbacks;

import dev.belfry.client.Role;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import dev.belfry.protocol.Position;
import dev.belfry.protocol.Status;
import dev.belfry.schemas.BelfryException;
import dev.belfry.worker.BackgroundThread;
import dev.belfry.worker.Mailer;
import dev.belfry.worker.Recipients;
import dev.belfry.worker.WorkerClock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * Mails a list of the runs that are running long, once in each period. Of all workers, the one that
 * holds the group's only partition does.
 */
public final class Digest implements Role {
  public record Options(Recipients to, Duration every) {}

  private static final String GROUP = "digest";
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final Membership membership;
  private final DigestSchedule schedule;
  private final BackgroundThread thread = new BackgroundThread(GROUP);
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private volatile boolean closing;

  Digest(Membership membership, Options options, Mailer mailer, WorkerClock clock) {
    if (!mailer.isConfigured()) {
      throw new BelfryException("digest.to is set, but smtp.host is not");
    }
    this.membership = membership;
    this.schedule =
        new DigestSchedule(
            membership.cluster().name(GROUP),
            options,
            new KafkaStore(membership),
            mailer::send,
            clock);
  }

  @Override
  public void start() {
    thread.start(this::run);
    ready.complete(null);
  }

  private void run() {
    KafkaConsumer<String, byte[]> consumer = membership.join(GROUP);
    try {
      consumer.subscribe(List.of(membership.cluster().name(Topic.POSITIONS)));
      while (!closing) {
        consumer.poll(Duration.ofMillis(250));
        consumer.pause(consumer.assignment());
        if (!consumer.assignment().isEmpty()) {
          schedule.sendIfDue();
        }
      }
    } finally {
      consumer.close(Membership.LEAVE);
    }
  }

  @Override
  public CompletableFuture<Void> ready() {
    return ready;
  }

  @Override
  public CompletableFuture<Void> ended() {
    return thread.ended();
  }

  @Override
  public void close() {
    closing = true;
    thread.awaitEnd(TIMEOUT);
  }

  private record KafkaStore(Membership membership) implements DigestSchedule.Store {
    @Override
    public Optional<Long> lastPeriod() {
      return Optional.ofNullable(membership.stored().get(GROUP)).map(Position::getOffset);
    }

    @Override
    public void setLastPeriod(long start) {
      Threads.awaitEnd(membership.store(GROUP, start), TIMEOUT);
    }

    @Override
    public List<Status> statuses() {
      return TopicReader.statuses(membership.cluster(), null);
    }
  }
}

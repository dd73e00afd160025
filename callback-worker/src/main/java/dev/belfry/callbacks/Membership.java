package dev.belfry.callbacks;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import dev.belfry.client.Retry;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import dev.belfry.protocol.Position;
import dev.belfry.worker.Reporter;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.jspecify.annotations.Nullable;

/** What all the consumer groups of one worker share. */
final class Membership implements AutoCloseable {
  static final Duration SESSION = Duration.ofSeconds(10);
  static final CloseOptions LEAVE =
      CloseOptions.timeout(Duration.ofSeconds(5))
          .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP);

  private final Cluster cluster;
  private final String worker;
  private final Reporter reporter;
  private volatile @Nullable Admin admin;

  Membership(Cluster cluster, String worker, Reporter reporter) {
    this.cluster = cluster;
    this.worker = worker;
    this.reporter = reporter;
  }

  void start() {
    admin = cluster.admin();
  }

  Cluster cluster() {
    return cluster;
  }

  Admin admin() {
    return requireNonNull(admin, "not started");
  }

  KafkaConsumer<String, byte[]> join(String group) {
    return cluster.consumer(
        Map.of("session.timeout.ms", (int) SESSION.toMillis(), "heartbeat.interval.ms", 1000),
        Map.of(
            "group.id",
            cluster.name(group),
            "group.instance.id",
            worker,
            "group.protocol",
            "classic",
            "partition.assignment.strategy",
            RangeAssignor.class.getName()));
  }

  CompletableFuture<Void> store(String key, long position) {
    return reporter.write(cluster.record(key, new Position(position)));
  }

  Map<String, Position> stored() {
    return Retry.untilRegistryAnswers(
        () -> TopicReader.table(cluster, Topic.POSITIONS, Position.class, null));
  }

  @Override
  public void close() {
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
  }
}

package dev.belfry.client;

import dev.belfry.schemas.BelfryException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;

/**
 * Notices that a role is cut off. Kafka's clients go on trying without a word, which looks like
 * having nothing to do.
 */
public final class KafkaWatch implements AutoCloseable {
  private static final Duration EVERY = Duration.ofSeconds(5);
  private static final int TIMEOUT_MILLIS = 10_000;

  private final CompletableFuture<Void> closing = new CompletableFuture<>();
  private final Admin admin;

  public KafkaWatch(Cluster cluster) {
    admin = cluster.admin();
    var unused = Threads.start("kafka-watch", () -> watch(cluster));
  }

  private void watch(Cluster cluster) {
    try (var obstacle = new Obstacle()) {
      while (!Threads.awaitEnd(closing, EVERY)) {
        try {
          cluster.await(
              admin
                  .describeCluster(new DescribeClusterOptions().timeoutMs(TIMEOUT_MILLIS))
                  .nodes());
          obstacle.close();
        } catch (BelfryException e) {
          if (!closing.isDone()) {
            obstacle.raise(BelfryException.describe(e));
          }
        }
      }
    }
  }

  @Override
  public void close() {
    closing.complete(null);
    admin.close(Duration.ZERO);
  }
}

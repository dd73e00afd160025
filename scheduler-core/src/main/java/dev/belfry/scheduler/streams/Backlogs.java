package dev.belfry.scheduler.streams;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;

/**
 * How far each of the installation's groups is behind. The scheduler measures them all, since a
 * dead worker could not report its own.
 */
record Backlogs(Cluster cluster, Admin admin) {
  private static final MultiGauge LAG =
      MultiGauge.builder("belfry.consumer.lag.records").register(Metrics.globalRegistry);

  void measure() {
    if (Metrics.globalRegistry.getRegistries().isEmpty()) {
      return;
    }
    Collection<GroupListing> groups = cluster.await(admin.listGroups().all());
    List<MultiGauge.Row<?>> lags = new ArrayList<>();
    groups.stream()
        .filter(this::isWatched)
        .map(GroupListing::groupId)
        .forEach(
            group ->
                lags.add(
                    MultiGauge.Row.of(
                        Tags.of("group", group.substring(cluster.name("").length())),
                        lagOf(group))));
    LAG.register(lags, true);
  }

  /** A listener without members may have been removed on purpose. */
  private boolean isWatched(GroupListing group) {
    String name = group.groupId();
    return name.equals(cluster.schedulersGroup())
        || name.startsWith(cluster.name("callbacks."))
        || (name.startsWith(cluster.name("listeners."))
            && !group.groupState().equals(Optional.of(GroupState.EMPTY)));
  }

  private long lagOf(String group) {
    Map<TopicPartition, OffsetAndMetadata> committed =
        new HashMap<>(
            cluster.await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata()));
    committed.values().removeIf(Objects::isNull);
    return cluster
        .await(
            admin
                .listOffsets(
                    committed.keySet().stream()
                        .collect(
                            Collectors.toMap(
                                partition -> partition, partition -> OffsetSpec.latest())))
                .all())
        .entrySet()
        .stream()
        .mapToLong(
            end ->
                Math.max(
                    0,
                    end.getValue().offset() - requireNonNull(committed.get(end.getKey())).offset()))
        .sum();
  }
}

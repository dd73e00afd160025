package dev.belfry.client.history;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import dev.belfry.protocol.DagDefinition;
import dev.belfry.protocol.InForce;
import dev.belfry.protocol.StoredVersion;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A DAG that is in force, as the definitions topic has it. */
public record PublishedDag(String id, InForce inForce, StoredVersion version) {
  /** One DAG, or all for null. */
  public static SortedMap<String, PublishedDag> read(Cluster cluster, @Nullable String dagId) {
    Map<String, DagDefinition> table =
        TopicReader.table(cluster, Topic.DEFINITIONS, DagDefinition.class, dagId);
    SortedMap<String, PublishedDag> dags = new TreeMap<>();
    for (DagDefinition head : table.values()) {
      InForce inForce = head.getInForce();
      DagDefinition version =
          inForce == null ? null : table.get(keyOf(head.getDagId(), inForce.getDagVersion()));
      if (inForce != null && version != null && version.getStored() != null) {
        dags.put(head.getDagId(), new PublishedDag(head.getDagId(), inForce, version.getStored()));
      }
    }
    return dags;
  }

  public static Optional<PublishedDag> find(Cluster cluster, String dagId) {
    return Optional.ofNullable(read(cluster, dagId).get(dagId));
  }

  public static String keyOf(String dagId, int version) {
    return dagId + "/" + version;
  }

  /**
   * The text that was published. That of an earlier release is only in its event, for as long as
   * that is kept.
   */
  public Optional<String> document(Cluster cluster) {
    return Optional.ofNullable(version.getDocument()).or(() -> Latest.document(cluster, id));
  }
}

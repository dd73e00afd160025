package dev.belfry.scheduler.streams;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.client.Wrappers;
import dev.belfry.client.history.PublishedDag;
import dev.belfry.commands.CommandResult;
import dev.belfry.events.CallbackFinished;
import dev.belfry.events.DagChanged;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.protocol.DagDefinition;
import dev.belfry.protocol.Demand;
import dev.belfry.protocol.Dispatch;
import dev.belfry.protocol.Envelope;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.WorkerId;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Event;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/** Says where each output goes, and serializes it. */
final class Router {
  /** Leaves room for a record's key, headers and framing. */
  private static final int MAX_BYTES = Topic.MAX_RECORD_BYTES - 100_000;

  private final Cluster cluster;
  private final int partitions;

  Router(Cluster cluster, int partitions) {
    this.cluster = cluster;
    this.partitions = partitions;
  }

  /** A record that the producer refused would fail its transaction again on every restart. */
  static void requireFits(byte @Nullable [] bytes, String what) {
    if (bytes != null && bytes.length > MAX_BYTES) {
      throw new BelfryException(
          what + " would take " + bytes.length + " bytes, over the limit of " + MAX_BYTES);
    }
  }

  int partitionOf(String owner) {
    return Topic.partitionOf(owner, partitions);
  }

  boolean hasPartition(int number) {
    return number >= 0 && number < partitions;
  }

  Outbound route(String owner, SpecificRecord output) {
    if (output instanceof Grant grant) {
      return toWorker(grant.getWorker(), new Dispatch(grant, null));
    }
    if (output instanceof Demand demand) {
      return toWorker(demand.getWorker(), new Dispatch(null, demand));
    }
    if (output instanceof Envelope envelope) {
      return to(partitionOf(envelope.getTo()), envelope.getTo(), envelope);
    }
    if (output instanceof CommandResult result) {
      return to(partitionOf(result.getDagId()), result.getDagId(), result);
    }
    if (output instanceof DagDefinition definition) {
      return new Outbound(
          cluster.name(Topic.DEFINITIONS),
          partitionOf(owner),
          PublishedDag.keyOf(owner, definition.getDagVersion()),
          Wrappers.bodyOf(definition) == null ? null : encode(definition),
          null,
          false);
    }
    if (output instanceof Status status) {
      byte[] value = Wrappers.bodyOf(status) == null ? null : encode(status);
      return new Outbound(
          cluster.name(Topic.STATUS),
          partitionOf(status.getOwner()),
          status.getOwner() + "/" + status.getSubject(),
          value,
          null,
          false);
    }
    return to(partitionOf(owner), owner, output);
  }

  Outbound to(int partition, String key, SpecificRecord output) {
    Topic topic = Topic.of(output);
    return new Outbound(
        cluster.name(topic),
        partition,
        key,
        encode(output),
        topic.holdsEvents() ? new Event((SpecificRecordBase) output).occurredAt() : null,
        !isRoutine(output));
  }

  /** The key lets a worker pass over others' records without decoding them. */
  private Outbound toWorker(WorkerId worker, Dispatch message) {
    return to(partitionOf(worker.getName()), worker.getName(), message);
  }

  /** What only tells of progress, and comes in floods. */
  private static boolean isRoutine(SpecificRecord output) {
    if (output instanceof TaskStateChanged task) {
      return task.getCallbacks().isEmpty();
    }
    if (output instanceof DagRunStateChanged run) {
      return run.getCallbacks().isEmpty();
    }
    return output instanceof DagChanged
        || output instanceof CallbackFinished
        || output instanceof CommandResult;
  }

  private byte[] encode(SpecificRecord output) {
    byte[] bytes = cluster.encode(output);
    requireFits(bytes, "a " + output.getSchema().getName());
    return bytes;
  }
}

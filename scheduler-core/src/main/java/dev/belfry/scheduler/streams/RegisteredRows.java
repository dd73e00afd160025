package dev.belfry.scheduler.streams;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import dev.belfry.scheduler.engine.state.RowCodec;
import dev.belfry.schemas.registry.WireFormat;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;

/** Stores each row with the id of its schema, so that any later version can read it. */
final class RegisteredRows implements RowCodec {
  private final WireFormat wire;
  private final Map<Class<?>, String> subjects = new HashMap<>();

  RegisteredRows(Cluster cluster) {
    this.wire = cluster.wire();
    RowTypes.TYPES.forEach(type -> subjects.put(type, cluster.rowSubject(type)));
  }

  @Override
  public byte[] encode(SpecificRecord row) {
    return wire.encode(requireNonNull(subjects.get(row.getClass()), row.getClass().getName()), row);
  }

  @Override
  public <T extends SpecificRecord> T decode(Class<T> type, byte[] bytes) {
    return wire.decode(type, null, bytes);
  }
}

package dev.belfry.scheduler.streams;

import dev.belfry.client.Cluster;
import dev.belfry.scheduler.engine.state.RowCodec;
import org.apache.avro.specific.SpecificRecord;

/** Stores each row with the id of its schema, so that any later version can read it. */
record RegisteredRows(Cluster cluster) implements RowCodec {
  @Override
  public byte[] encode(SpecificRecord row) {
    return cluster.encode(row);
  }

  @Override
  public <T extends SpecificRecord> T decode(Class<T> type, byte[] bytes) {
    return cluster.wire().decode(type, null, bytes);
  }
}

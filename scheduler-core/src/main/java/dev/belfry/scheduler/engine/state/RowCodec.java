package dev.belfry.scheduler.engine.state;

import org.apache.avro.specific.SpecificRecord;

/** Rows to and from bytes. */
public interface RowCodec {
  byte[] encode(SpecificRecord row);

  <T extends SpecificRecord> T decode(Class<T> type, byte[] bytes);
}

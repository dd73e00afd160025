package dev.belfry.console.query;

import org.apache.avro.specific.SpecificRecordBase;

/** Reads a record's value, which the read model keeps as the bytes that its topic has. */
public interface Decoder {
  SpecificRecordBase decode(Class<? extends SpecificRecordBase> type, byte[] avro);
}

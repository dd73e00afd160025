package dev.belfry.callbacks;

import dev.belfry.client.Cluster;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads the value of a record from any of Belfry's topics. */
interface RecordDecoder {
  /** Empty if it is not what its topic should hold. */
  Optional<? extends SpecificRecordBase> decode(ConsumerRecord<String, byte[]> record);

  static RecordDecoder of(Cluster cluster) {
    return record -> cluster.decodeOrSkip(record, cluster.topicNamed(record.topic()).type());
  }
}

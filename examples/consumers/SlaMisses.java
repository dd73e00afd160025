import dev.belfry.events.SlaMissed;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.registry.AvroSerde;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Prints every SLA miss, past and future. Its argument is a client.properties. It needs only
 * belfry-schemas.
 */
public final class SlaMisses {
  private SlaMisses() {}

  public static void main(String[] arguments) {
    ClientConfig config = ClientConfig.load(Path.of(arguments[0]));
    Map<String, Object> settings = config.forKafka();
    // A new group reads from the start. To go on where it stopped, give it a fixed id.
    settings.putAll(
        Map.of(
            "group.id",
            "sla-misses-" + UUID.randomUUID(),
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest"));
    try (var consumer =
        new KafkaConsumer<>(
            settings,
            new StringDeserializer(),
            new AvroSerde<>(SlaMissed.class, config).deserializer())) {
      consumer.subscribe(List.of("belfry.sla-events"));
      while (true) {
        for (var record : consumer.poll(Duration.ofSeconds(1))) {
          SlaMissed miss = record.value();
          System.out.println(
              miss.getDagId() + " " + miss.getRunId() + " was due at " + miss.getDueAt());
        }
      }
    }
  }
}

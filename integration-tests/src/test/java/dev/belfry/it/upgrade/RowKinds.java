package dev.belfry.it.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.belfry.client.Cluster;
import dev.belfry.client.TopicReader;
import dev.belfry.harness.Http;
import dev.belfry.scheduler.streams.RowTypes;
import dev.belfry.schemas.Json;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** The kinds of row that a scheduler can store, and those that it has stored, by name. */
final class RowKinds {
  /**
   * These keys hold a partition's offsets, its count of events, its clock and its last refresh,
   * which have no schema.
   */
  private static final Pattern NOT_A_ROW = Pattern.compile("\0(applied/.*|order|clock|refreshed)");

  private RowKinds() {}

  /** That build's own list, since it cannot store a kind that came later. */
  static Set<String> knownTo(Path distribution) throws IOException, ReflectiveOperationException {
    List<URL> jars = new ArrayList<>();
    for (File jar : distribution.resolve("lib").toFile().listFiles()) {
      jars.add(jar.toURI().toURL());
    }
    try (var loader =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      String name =
          loader.findResource(RowTypes.class.getName().replace('.', '/') + ".class") == null
              ? "dev.belfry.schemas.StateRows"
              : RowTypes.class.getName();
      var types = (List<?>) loader.loadClass(name).getField("TYPES").get(null);
      return types.stream().map(type -> ((Class<?>) type).getSimpleName()).collect(toSet());
    }
  }

  /** Those in the scheduler's changelog now. A row that has been deleted does not count. */
  static Set<String> storedIn(Cluster cluster) {
    Map<String, byte[]> rows = new HashMap<>();
    try (KafkaConsumer<String, byte[]> consumer = cluster.reader()) {
      consumer.assign(
          consumer.partitionsFor(cluster.schedulersGroup() + "-state-changelog").stream()
              .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
              .toList());
      TopicReader.readToEnd(
          consumer,
          record -> {
            if (!NOT_A_ROW.matcher(record.key()).matches()) {
              rows.compute(record.partition() + record.key(), (key, older) -> record.value());
            }
          });
    }
    return rows.values().stream()
        .map(row -> ByteBuffer.wrap(row).getInt(1))
        .distinct()
        .map(schemaId -> nameOf(schemaId, cluster))
        .collect(toSet());
  }

  private static String nameOf(int schemaId, Cluster cluster) {
    byte[] login = cluster.config().require("basic.auth.user.info").getBytes(UTF_8);
    var registry =
        new Http(
            cluster.config().require("schema.registry.url"),
            Map.of("Authorization", "Basic " + Base64.getEncoder().encodeToString(login)));
    Object schema = Json.readObject(registry.get("/schemas/ids/" + schemaId).body()).get("schema");
    return new Schema.Parser().parse((String) schema).getName();
  }
}

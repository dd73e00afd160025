package dev.belfry.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.belfry.client.Cluster;
import dev.belfry.client.TopicReader;
import dev.belfry.client.TopicSetup;
import dev.belfry.events.Callback;
import dev.belfry.events.TimeRange;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.registry.RegistryClient;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.avro.SchemaBuilder;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedKafkaTest {
  @TempDir static Path folder;
  private static EmbeddedKafka.Options options;
  private static EmbeddedKafka kafka;
  private static Cluster cluster;
  private static int registryPort;

  private static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, EmbeddedKafka.LOOPBACK)) {
      return socket.getLocalPort();
    }
  }

  @BeforeAll
  static void start() throws IOException {
    options =
        new EmbeddedKafka.Options(
            folder, Uuid.randomUuid().toString(), freePort(), freePort(), "password");
    kafka = new EmbeddedKafka(options);
    registryPort = freePort();
    cluster =
        new Cluster(
            new ClientConfig(options.clientSettings())
                .with(Map.of("schema.registry.url", "http://me:pw@127.0.0.1:" + registryPort)));
  }

  @AfterAll
  static void stop() {
    kafka.close();
  }

  @Test
  void aClientWithoutThePasswordIsRefused() {
    var stranger =
        new Cluster(
            cluster
                .config()
                .with(
                    new EmbeddedKafka.Options(folder, "", options.port(), 0, "guess")
                        .clientSettings()));
    try (Admin admin = stranger.admin()) {
      assertThatThrownBy(() -> stranger.await(admin.listTopics().names()))
          .hasMessageContaining("Authentication failed");
    }
  }

  @Test
  void topicsAreRefusedUnderAnotherPartitionCount() {
    try (Admin admin = cluster.admin()) {
      new TopicSetup(cluster, admin, new TopicSetup.Options(1, null, Duration.ofDays(1)))
          .ensureTopics();
      await()
          .ignoreExceptions()
          .untilAsserted(
              () ->
                  assertThatThrownBy(
                          new TopicSetup(
                                  cluster,
                                  admin,
                                  new TopicSetup.Options(2, null, Duration.ofDays(1)))
                              ::ensureTopics)
                      .hasMessageContaining("to have 2 partitions, but it has 1"));
    }
  }

  /**
   * Puts a partition's log back to before the commit's marker, which is all that the fault in the
   * broker amounts to.
   */
  @Test
  void aCommitWhoseMarkerWasLostIsCommittedAtTheNextStart() throws Exception {
    var partition = new TopicPartition("hanging", 0);
    Path log = folder.resolve("broker/hanging-0");
    Path beforeTheMarker = folder.resolve("copy");
    try (Admin admin = cluster.admin();
        Producer<String, byte[]> producer = cluster.producer(Map.of("transactional.id", "t"))) {
      cluster.await(
          admin.createTopics(List.of(new NewTopic(partition.topic(), 1, (short) 1))).all());
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(partition.topic(), "kept", new byte[0])).get();
      org.apache.commons.io.FileUtils.copyDirectory(log.toFile(), beforeTheMarker.toFile());
      assertThat(HangingTransactions.endAll(options)).as("one that is merely open").isZero();
      producer.commitTransaction();
      await()
          .until(
              () ->
                  cluster.await(admin.describeTransactions(List.of("t")).description("t")).state()
                      == TransactionState.COMPLETE_COMMIT);
    }
    kafka.close();
    org.apache.commons.io.FileUtils.deleteDirectory(log.toFile());
    Files.move(beforeTheMarker, log);
    Files.delete(folder.resolve("broker/.kafka_cleanshutdown"));
    kafka = new EmbeddedKafka(options);
    List<String> keys = new ArrayList<>();
    try (KafkaConsumer<String, byte[]> consumer = cluster.reader()) {
      consumer.assign(List.of(partition));
      TopicReader.readToEnd(consumer, record -> keys.add(record.key()));
    }
    assertThat(keys).containsExactly("kept");
  }

  @Test
  void theRegistryKeepsItsSchemasAcrossARestartAndHoldsThemCompatible() throws Exception {
    int id;
    try (var registry = new EmbeddedRegistry(cluster, registryPort, "me:pw")) {
      id = cluster.wire().idOf("a/b", TimeRange.class);
      assertThatThrownBy(() -> cluster.wire().idOf("a/b", Callback.class))
          .hasMessageContaining("incompatible");
      assertThat(call("GET", "/subjects", "me:guess")).startsWith("401");
    }
    try (var registry = new EmbeddedRegistry(cluster, registryPort, "me:pw")) {
      assertThat(new Cluster(cluster.config()).wire().idOf("other", TimeRange.class)).isEqualTo(id);
      assertThat(call("GET", "/schemas/ids/" + id + "/subjects", "me:pw"))
          .isEqualTo("200 [\"a/b\",\"other\"]");
      assertThat(call("GET", "/config/a%2Fb", "me:pw"))
          .isEqualTo("200 {\"compatibilityLevel\":\"FULL_TRANSITIVE\"}");
      assertThat(call("GET", "/subjects/other/versions/2", "me:pw"))
          .startsWith("404")
          .contains("40402");
      assertThat(call("DELETE", "/subjects/other", "me:pw")).startsWith("422");
      listsOnlyWhatIsAskedFor();
    }
  }

  private static void listsOnlyWhatIsAskedFor() throws Exception {
    var client = new RegistryClient(cluster.config());
    var second = SchemaBuilder.record("R").fields().optionalInt("added").endRecord();
    client.idOf("list+ed", SchemaBuilder.record("R").fields().endRecord());
    client.idOf("list+ed", second);
    for (String prefix : List.of("list%2B", ":*:list", ":.:list")) {
      assertThat(call("GET", "/subjects?subjectPrefix=" + prefix, "me:pw"))
          .isEqualTo("200 [\"list+ed\"]");
    }
    assertThat(call("GET", "/schemas?subjectPrefix=list&latestOnly=False", "me:pw"))
        .contains("\"version\":1", "\"version\":2");
    assertThat(call("GET", "/schemas?subjectPrefix=list&latestOnly=True", "me:pw"))
        .contains("\"version\":2")
        .doesNotContain("\"version\":1");
    for (Map.Entry<String, String> expected :
        Map.of(
                "/subjects?subjectPrefix=:.staging:", "200 []",
                "/subjects?deletedOnly=true", "200 []",
                "/subjects/list+ed/versions?offset=1&limit=-1", "200 [2]",
                "/subjects/list+ed/versions?limit=1", "200 [1]",
                "/subjects?limit=many", "400 ")
            .entrySet()) {
      assertThat(call("GET", expected.getKey(), "me:pw")).startsWith(expected.getValue());
    }
  }

  private static String call(String method, String path, String login) throws Exception {
    HttpResponse<String> response =
        HttpClient.newHttpClient()
            .send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + registryPort + path))
                    .method(method, HttpRequest.BodyPublishers.noBody())
                    .header(
                        "Authorization",
                        "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)))
                    .build(),
                HttpResponse.BodyHandlers.ofString());
    return response.statusCode() + " " + response.body();
  }
}

package dev.belfry.it;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.client.Cluster;
import dev.belfry.client.TopicPlans;
import dev.belfry.client.TopicSetup;
import dev.belfry.client.TopicSurvey;
import dev.belfry.harness.Brokers;
import dev.belfry.harness.HostedPolicy;
import dev.belfry.harness.Http;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Topics and clients on Kafka 3.9 with a hosted service's policy, an authorizer, and topics that
 * are created on first use. Each test has its own prefix.
 */
class TopicsIT {
  private static final String PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule";
  private static final String OAUTH =
      "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule";
  private static final TopicSetup.Options OPTIONS =
      new TopicSetup.Options(1, null, Duration.ofDays(30));
  private static final Map<String, String> AS_TENANT = Map.of("sasl.jaas.config", login("tenant"));

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path folder;

  @AutoClose private static Installation belfry;
  @AutoClose private static TokenIssuer issuer;
  @AutoClose private static Admin admin;

  @BeforeAll
  static void start() throws Exception {
    belfry = new Installation(folder);
    issuer = new TokenIssuer("admin");
    Map<String, String> broker = new HashMap<>(HostedPolicy.BROKER_SETTINGS);
    broker.put("auto.create.topics.enable", "true");
    broker.put("group.initial.rebalance.delay.ms", "0");
    broker.put("listener.security.protocol.map", "CLIENT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT");
    broker.put("sasl.enabled.mechanisms", "PLAIN,OAUTHBEARER");
    broker.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
    broker.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
    broker.put("super.users", "User:admin;User:ANONYMOUS");
    broker.put("sasl.oauthbearer.jwks.endpoint.url", issuer.url("/keys"));
    broker.put(
        "listener.name.client.plain.sasl.jaas.config",
        login("admin").replace(";", " user_admin=\"secret\" user_tenant=\"secret\";"));
    broker.put(
        "listener.name.client.oauthbearer.sasl.jaas.config",
        OAUTH + " required unsecuredLoginStringClaim_sub=\"unused\";");
    broker.put(
        "listener.name.client.oauthbearer.sasl.server.callback.handler.class",
        "org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallbackHandler");
    var brokers = new Brokers(belfry, Brokers.Release.OLDEST, 1, broker);
    Map<String, String> client = new HashMap<>(brokers.connection());
    client.putAll(
        Map.of(
            "security.protocol", "SASL_PLAINTEXT",
            "sasl.mechanism", "PLAIN",
            "sasl.jaas.config", login("admin"),
            "topic.partitions", "1"));
    belfry.connect(client);
    brokers.startNode(0).printed(brokers.readyLine());
    brokers.startRegistry().printed("is ready");
    admin = belfry.cluster().admin();
  }

  private static String login(String user) {
    return PLAIN + " required username=\"" + user + "\" password=\"secret\";";
  }

  private static ClientConfig config(String prefix, Map<String, String> more) {
    return belfry.cluster().config().with(Map.of("topic.prefix", prefix)).with(more);
  }

  private static Program start(ClientConfig config, Object... words) {
    Path file = belfry.writeSettings(UUID.randomUUID() + ".properties", config.under(""));
    return belfry.start(Stream.concat(Stream.of(words), Stream.of("--config", file)).toArray());
  }

  private static void setUp(ClientConfig config) {
    var cluster = new Cluster(config);
    try (Admin own = cluster.admin()) {
      new TopicSetup(cluster, own, OPTIONS).ensureTopics();
    }
  }

  private static <T> T ask(Function<Admin, KafkaFuture<T>> call) {
    return belfry.cluster().await(call.apply(admin));
  }

  private static List<String> topicsUnder(String prefix) {
    return ask(kafka -> kafka.listTopics().names()).stream()
        .filter(name -> name.startsWith(prefix))
        .toList();
  }

  private static String valueOf(String topic, String key) {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    return ask(kafka -> kafka.describeConfigs(List.of(resource)).all())
        .get(resource)
        .get(key)
        .value();
  }

  private static void set(String topic, String key, String value) {
    var change = new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET);
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    ask(kafka -> kafka.incrementalAlterConfigs(Map.of(resource, List.of(change))).all());
    awaitValue(topic, key, value);
  }

  private static void awaitValue(String topic, String key, String value) {
    eventually(() -> assertThat(valueOf(topic, key)).isEqualTo(value));
  }

  /** Gives the tenant a scheduler's rights, less those to create and to alter. */
  private static void admitTenant(String prefix) {
    start(config(prefix, Map.of()), "acls", "--apply", "scheduler=User:tenant").succeeded();
    List<AclBindingFilter> forSetup =
        ask(kafka -> kafka.describeAcls(AclBindingFilter.ANY).values()).stream()
            .filter(
                acl ->
                    List.of(AclOperation.CREATE, AclOperation.ALTER_CONFIGS)
                        .contains(acl.entry().operation()))
            .map(AclBinding::toFilter)
            .toList();
    assertThat(forSetup).isNotEmpty();
    ask(kafka -> kafka.deleteAcls(forSetup).all());
  }

  @Test
  void theDoctorCreatesNothingAndASchedulerDropsOnlyWhatIsRefused() {
    ClientConfig config = config("fresh.", Map.of());
    assertThat(start(config, "doctor").succeeded())
        .contains("Kafka 3.9 or later", "Kafka would create them", "min.insync.replicas");
    assertThat(topicsUnder("fresh.")).isEmpty();

    setUp(config);

    assertThat(valueOf("fresh.status", "segment.bytes")).isEqualTo("1073741824");
    assertThat(valueOf("fresh.inbox", "segment.bytes")).isEqualTo("67108864");
    assertThat(valueOf("fresh.status", "delete.retention.ms")).isEqualTo("3600000");
    assertThat(valueOf("fresh.scheduler-state-changelog", "cleanup.policy")).isEqualTo("compact");
    assertThat(valueOf("fresh.dags", "retention.ms")).isEqualTo("-1");
  }

  @Test
  void anOverrideReachesNewAndOldTopicsAndIsNeverDropped() {
    assertThatThrownBy(() -> setUp(config("own.", Map.of("topic.config.segment.bytes", "9000000"))))
        .hasMessageContainingAll("lower than the minimum", "topic.config");

    for (String bytes : List.of("60000000", "70000000")) {
      setUp(config("own.", Map.of("topic.config.segment.bytes", bytes)));

      awaitValue("own.status", "segment.bytes", bytes);
      awaitValue("own.scheduler-state-changelog", "segment.bytes", bytes);
    }
  }

  @Test
  void topicsMadeAheadNeedNoRightToCreateOrAlterUntilOneIsWrong() {
    admitTenant("ahead.");
    ClientConfig tenant = config("ahead.", AS_TENANT);
    assertThatThrownBy(() -> setUp(tenant))
        .hasMessageContainingAll("may not create it", "belfry topics");
    List<NewTopic> listed =
        start(tenant.with(Map.of("topic.replicas", "1")), "topics", "--json")
            .succeeded()
            .lines()
            .map(TopicsIT::withRequiredSettings)
            .toList();
    ask(kafka -> kafka.createTopics(listed).all());
    eventually(() -> assertThat(topicsUnder("ahead.")).hasSameSizeAs(listed));

    int port = Installation.freePort();
    Program scheduler =
        start(tenant.with(Map.of("monitor.port", "" + port)), "scheduler").printed("is ready");
    assertThat(scheduler.err()).contains("has retention.ms=604800000", "events.retention");
    assertThat(start(tenant, "doctor", "--role", "scheduler").succeeded()).contains("1 running");
    // Only a monitored scheduler lists the groups and their offsets.
    eventually(
        () -> assertThat(Http.port(port).get("/metrics").body()).contains("group=\"scheduler\""));
    assertThat(scheduler.terminate()).isZero();

    set("ahead.commands", "retention.ms", "1000");
    String fault = "ahead.commands has retention.ms=1000 instead of -1";
    assertThatThrownBy(() -> setUp(tenant)).hasMessageContainingAll(fault, "may not change it");
    Program doctor = start(tenant, "doctor");
    assertThat(doctor.status()).isOne();
    assertThat(doctor.out()).containsPattern("FAILED +topics +" + fault);
  }

  private static NewTopic withRequiredSettings(String line) {
    Map<String, Object> topic = Json.readObject(line);
    Map<String, String> settings = new HashMap<>();
    Json.asObject(topic.get("config")).forEach((key, value) -> settings.put(key, (String) value));
    settings.keySet().retainAll((List<?>) topic.get("required"));
    return new NewTopic(
            (String) topic.get("name"),
            ((Number) topic.get("partitions")).intValue(),
            ((Number) topic.get("replicas")).shortValue())
        .configs(settings);
  }

  @Test
  void aSchedulerPutsRightWhatCorrectnessRestsOnAndLeavesTheRest() {
    ClientConfig config = config("drift.", Map.of());
    setUp(config);
    set("drift.definitions", "cleanup.policy", "delete");
    set("drift.inbox", "retention.bytes", "1000");
    set("drift.scheduler-state-changelog", "max.message.bytes", "1000");
    set("drift.dags", "max.message.bytes", "8388608");
    set("drift.logs", "retention.bytes", "5000000");

    setUp(config);

    awaitValue("drift.definitions", "cleanup.policy", "compact");
    awaitValue("drift.inbox", "retention.bytes", "-1");
    awaitValue("drift.scheduler-state-changelog", "max.message.bytes", "8000000");
    assertThat(valueOf("drift.dags", "max.message.bytes")).isEqualTo("8388608");
    assertThat(valueOf("drift.logs", "retention.bytes")).isEqualTo("5000000");
  }

  @Test
  void nothingThatStartsBeforeTheSchedulerCreatesATopic() {
    ClientConfig config = config("early.", Map.of());
    List<Program> roles =
        Stream.of("task-worker", "callback-worker", "console")
            .map(role -> start(config, role))
            .toList();
    Path dag = belfry.write("d.yaml", "dag_id: d\ntasks: {a: {noop: true}}");

    assertThat(start(config, "publish", dag).status()).isOne();
    eventually(() -> assertThat(roles).allMatch(role -> role.err().contains("there is no topic")));

    assertThat(topicsUnder("early.")).isEmpty();
    roles.forEach(Program::close);
  }

  @Test
  void aTimeoutOfTheUsersMovesBelfrysOthers() {
    for (String key : List.of("request.timeout.ms", "admin.request.timeout.ms")) {
      assertThatCode(() -> setUp(config("slow.", Map.of(key, "30000")))).doesNotThrowAnyException();
    }
    assertThatCode(() -> setUp(config("slow.", Map.of("default.api.timeout.ms", "9000"))))
        .doesNotThrowAnyException();
  }

  @Test
  void oauthNeedsNothingButItsSettings() {
    ClientConfig config =
        config(
            "oauth.",
            Map.of(
                "sasl.mechanism",
                "OAUTHBEARER",
                "sasl.jaas.config",
                OAUTH + " required;",
                "sasl.login.callback.handler.class",
                "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler",
                "sasl.oauthbearer.token.endpoint.url",
                issuer.url("/token"),
                "sasl.oauthbearer.client.credentials.client.id",
                "belfry",
                "sasl.oauthbearer.client.credentials.client.secret",
                "secret"));

    assertThat(start(config, "doctor").succeeded()).contains("1 broker over SASL_PLAINTEXT");
  }

  @Test
  void aLoginModuleComesFromAnAddedJar(@TempDir Path own) throws Exception {
    try (var added = new Installation(own)) {
      added.write("sources/Login.java", "public class Login extends " + PLAIN + " {}");
      added.buildPlugin("login.jar", own.resolve("sources"), own.resolve("sources"));
      // Anywhere but among the plugins, which Kafka's client does not see.
      Files.move(own.resolve("plugins"), own.resolve("more jars"));
      added.connect(
          config("jar.", Map.of("sasl.jaas.config", login("admin").replace(PLAIN, "Login")))
              .under(""));
      added.environment.put("BELFRY_CLASSPATH", own + "/more jars/*");

      assertThat(added.run("doctor")).contains("1 broker over SASL_PLAINTEXT");
    }
  }

  @Test
  void aBrokerThatIsAwayGetsItsReplicas(@TempDir Path own) {
    try (var three = new Installation(own)) {
      var brokers = new Brokers(three, Brokers.Release.OLDEST, 3, Map.of());
      three.connect(brokers.connection());
      List<Program> nodes = IntStream.range(0, 3).parallel().mapToObj(brokers::startNode).toList();
      nodes.forEach(node -> node.printed(brokers.readyLine()));
      nodes.get(2).terminate();
      Cluster cluster = three.cluster();
      try (Admin kafka = cluster.admin()) {
        eventually(() -> assertThat(cluster.await(kafka.describeCluster().nodes())).hasSize(2));

        eventually(() -> assertThatCode(() -> setUp(cluster.config())).doesNotThrowAnyException());

        assertThat(
                TopicSurvey.take(cluster, kafka, new TopicPlans(cluster.config(), OPTIONS)).found())
            .isNotEmpty()
            .allMatch(topic -> topic.partitions().get(0).replicas().size() == 3);
      }
    }
  }
}

package dev.belfry.it;

import static dev.belfry.harness.Program.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.harness.Brokers;
import dev.belfry.harness.Http;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.schemas.Certificate;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Someone else's Kafka: SASL over TLS, with each role under the shipped ACLs and no others. */
class SecuredClusterIT {
  private static final List<String> ROLES =
      List.of("scheduler", "task-worker", "callback-worker", "console");
  private static final List<String> USERS =
      Stream.concat(ROLES.stream(), Stream.of("operator", "viewer", "admin")).toList();

  @TempDir static Path folder;
  private static Installation belfry;
  private static final Map<String, Program> programs = new HashMap<>();
  private static final Map<String, Http> monitors = new HashMap<>();

  @BeforeAll
  static void start() throws Exception {
    belfry = new Installation(folder);
    var certificate = Certificate.create(folder);
    Map<String, String> secured = new HashMap<>(certificate.trust(""));
    secured.putAll(certificate.settings("ssl.keystore."));
    secured.putAll(
        Map.of(
            "listener.security.protocol.map",
            "CLIENT:SASL_SSL,CONTROLLER:SASL_SSL",
            "sasl.enabled.mechanisms",
            "PLAIN",
            "sasl.mechanism.inter.broker.protocol",
            "PLAIN",
            "sasl.mechanism.controller.protocol",
            "PLAIN",
            "authorizer.class.name",
            "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users",
            "User:admin",
            "group.initial.rebalance.delay.ms",
            "0"));
    String accounts =
        USERS.stream()
            .map(user -> " user_%s=\"%s-secret\"".formatted(user, user))
            .collect(joining());
    List.of("client", "controller")
        .forEach(
            listener ->
                secured.put(
                    "listener.name." + listener + ".plain.sasl.jaas.config",
                    login("admin", "admin-secret").replace(";", accounts + ";")));
    var brokers = new Brokers(belfry, 1, secured);
    Map<String, String> client = new HashMap<>(brokers.connection());
    client.putAll(certificate.trust(""));
    client.putAll(
        Map.of(
            "security.protocol",
            "SASL_SSL",
            "sasl.mechanism",
            "PLAIN",
            "sasl.jaas.config",
            login("admin", "admin-secret")));
    belfry.connect(client);
    brokers.startNode(0).printed("is ready");
    Program registry = brokers.startRegistry();
    belfry.run(
        Stream.concat(
                Stream.of("acls", "--apply"),
                USERS.stream()
                    .filter(user -> !user.equals("admin"))
                    .map(user -> user + "=User:" + user))
            .toArray());
    registry.printed("is ready");

    for (String role : ROLES) {
      int port = Installation.freePort();
      monitors.put(role, Http.port(port));
      programs.put(
          role,
          belfry.start(
              role,
              "--config",
              settingsOf(
                  role,
                  Map.of(
                      "monitor.port",
                      "" + port,
                      "log.format",
                      "json",
                      "listener.all.action",
                      "{noop: true}",
                      "listener.all.events",
                      "SlaMissed",
                      "digest.to",
                      "ops@example.com",
                      "digest.every",
                      "1s",
                      "smtp.host",
                      "127.0.0.1",
                      "smtp.from",
                      "belfry@example.com"))));
    }
    programs.values().forEach(role -> role.printed("is ready"));
  }

  @AfterAll
  static void stop() {
    belfry.close();
  }

  private static String login(String user, String password) {
    return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\";"
        .formatted(user, password);
  }

  private static Path settingsOf(String user, Map<String, String> more) {
    return belfry.writeSettings(
        UUID.randomUUID() + ".properties",
        belfry
            .cluster()
            .config()
            .with(Map.of("sasl.jaas.config", login(user, user + "-secret")))
            .with(more)
            .under(""));
  }

  @Test
  void eachRoleDoesAllOfItsWorkAndShowsItInItsMetrics() throws IOException {
    Path operator = settingsOf("operator", Map.of());
    belfry.run(
        "publish",
        "--config",
        operator,
        belfry.write(
            "d.yaml",
            """
        dag_id: d
        sla: 1ms
        on_sla_miss_callback: {shell: "echo late >> called; [ $(wc -l < called) = 2 ]", retry_delay: 0}
        tasks: {a: {shell: echo hello}}
        """));
    belfry.run("trigger", "--config", operator, "d", "--wait");
    belfry.awaitLines("called", 2);
    assertThat(belfry.run("logs", "--config", settingsOf("viewer", Map.of()), "d"))
        .contains("hello");
    assertThat(
            Http.console(belfry, "console.token")
                .send("POST", "/api/v1/dags/d/pause", "")
                .statusCode())
        .isEqualTo(200);

    Set<String> relied = new TreeSet<>();
    for (String file :
        List.of(
            "monitoring/alerts.yaml",
            "monitoring/dashboard.json",
            "kubernetes/keda.yaml",
            "../docs/monitoring.md")) {
      Pattern.compile("belfry_\\w+")
          .matcher(Files.readString(Installation.DISTRIBUTION.resolve("deploy").resolve(file)))
          .results()
          .forEach(name -> relied.add(name.group()));
    }
    eventually(
        () ->
            assertThat(
                    monitors.values().stream()
                        .map(monitor -> monitor.get("/metrics").body())
                        .collect(joining()))
                .contains(relied)
                .containsPattern("belfry_sla_misses_total\\{kind=\"run\".*} 1")
                .containsPattern("belfry_scheduler_partitions.* 4")
                .contains("group=\"listeners.all\""));
    eventually(
        () ->
            assertThat(monitors.values())
                .allMatch(monitor -> monitor.get("/readyz").statusCode() == 200));
    assertThat(
            programs.values().stream()
                .flatMap(role -> (role.out() + role.err()).lines())
                .map(Json::readObject))
        .allMatch(
            line ->
                line.get("level").equals("INFO")
                    || line.get("message")
                        .toString()
                        .matches(
                            "Waiting, because (there is no topic|no scheduler has listed) .*"));
  }

  @Test
  void aWorkerCanForgeNeitherAnEventNorADag() {
    var worker = new Cluster(ClientConfig.load(settingsOf("task-worker", Map.of()), Map.of()));
    try (Producer<String, byte[]> producer = worker.producer()) {
      for (Topic topic : List.of(Topic.SLA_EVENTS, Topic.DAGS, Topic.DISPATCH)) {
        assertThatThrownBy(
                () ->
                    producer.send(new ProducerRecord<>(worker.name(topic), "d", new byte[1])).get())
            .hasCauseInstanceOf(TopicAuthorizationException.class);
      }
    }
  }

  @Test
  void theDoctorPassesEachRoleAndSaysHowToFixWhatIsWrong() {
    ROLES.stream()
        .map(role -> belfry.start("doctor", "--role", role, "--config", settingsOf(role, Map.of())))
        .toList()
        .forEach(doctor -> assertThat(doctor.status()).as(doctor::out).isZero());
    assertThat(belfry.run("doctor"))
        .contains("cleanup.interval.ms=1000", "1 running", "has all of this version's schemas");

    Map<String, Program> diagnoses =
        Map.of(
            "belfry acls scheduler=",
                belfry.start(
                    "doctor", "--role", "scheduler", "--config", settingsOf("console", Map.of())),
            "password in sasl.jaas.config",
                belfry.start("doctor", "--config", settingsOf("nobody", Map.of())),
            "basic.auth.user.info",
                belfry.start(
                    "doctor",
                    "--config",
                    settingsOf("admin", Map.of("basic.auth.user.info", "a:b"))),
            "topic.partitions is 7",
                belfry.start(
                    "doctor", "--config", settingsOf("admin", Map.of("topic.partitions", "7"))));
    diagnoses.forEach(
        (fix, doctor) -> {
          assertThat(doctor.status()).isOne();
          assertThat(doctor.out()).contains("FAILED", fix);
        });
  }

  @Test
  void aSecondInstallationSharesTheClusterAndAWorkerAddedToItTakesAShareOfARun() {
    Path other = settingsOf("admin", Map.of("topic.prefix", "other.", "topic.partitions", "1"));
    Program first = belfry.start("task-worker", "--slots", 1, "--config", other);
    belfry.role("scheduler", "--config", other);
    // The first worker's only slot stays taken until another worker has run the second task.
    belfry.run(
        "publish",
        "--config",
        other,
        belfry.write(
            "twin.yaml",
            """
        dag_id: twin
        tasks:
          a: {shell: "echo >> twins; until [ $(wc -l < twins) = 2 ]; do sleep 0.1; done"}
          b: {shell: "echo >> twins; until [ $(wc -l < twins) = 2 ]; do sleep 0.1; done"}
        """));
    Program run = belfry.start("trigger", "twin", "--wait", "--config", other);
    belfry.awaitLines("twins", 1);

    Program second = belfry.start("task-worker", "--config", other);

    run.succeeded();
    assertThat(belfry.events("twin")).isEmpty();
    assertThat(List.of(first.terminate(), second.terminate())).containsOnly(0);
  }
}

package dev.belfry.cli.roles;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.belfry.cli.common.Ports;
import dev.belfry.embedded.EmbeddedKafka;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.worker.Seal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.kafka.common.Uuid;

/**
 * What {@code up} keeps between starts: its ports and credentials, and the files by which clients
 * find it.
 */
final class DataFolder implements AutoCloseable {
  private static final String HEADING =
      "# `belfry up` rewrites the keys that it sets here, and keeps any that you add.";
  static final String PARTITIONS = "topic.partitions";

  /**
   * One thread serves all partitions here, and each that a transaction touches waits for the disk.
   */
  private static final int DEFAULT_PARTITIONS = 1;

  private final Home home;
  private final Map<String, String> kept = new TreeMap<>();

  DataFolder(Path folder) {
    home =
        Home.tryClaim(folder)
            .orElseThrow(
                () ->
                    new BelfryException(
                        folder
                            + " is in use by another `belfry up`. Stop that one, or give this one its own --data and --port"));
    Path file = folder.resolve("up.properties");
    if (Files.exists(file)) {
      kept.putAll(ClientConfig.load(file, Map.of()).under(""));
    }
    List.of("password", "console.token", "console.viewer.token")
        .forEach(secret -> kept.computeIfAbsent(secret, key -> randomToken()));
    kept.computeIfAbsent(Seal.SETTING, key -> Seal.newKey());
    kept.computeIfAbsent("cluster.id", key -> Uuid.randomUuid().toString());
    // The same ports again, so that roles in other processes find their way back.
    List.of("kafka.port", "controller.port", "registry.port")
        .forEach(
            key ->
                kept.compute(
                    key,
                    (same, port) ->
                        port != null && Ports.isFree(Integer.parseInt(port))
                            ? port
                            : Integer.toString(Ports.pick(kept.values()))));
    save();
  }

  Home home() {
    return home;
  }

  Path path(String name) {
    return home.folder().resolve(name);
  }

  EmbeddedKafka.Options kafka() {
    return new EmbeddedKafka.Options(
        PrivateFiles.access(path("kafka"), () -> PrivateFiles.createFolder(path("kafka"))),
        get("cluster.id"),
        Integer.parseInt(get("kafka.port")),
        Integer.parseInt(get("controller.port")),
        get("password"));
  }

  /** The port that was asked for; for 0, the last one if that is free. */
  int httpPort(int asked) {
    int last = Integer.parseInt(kept.getOrDefault("http.port", "0"));
    int port =
        asked != 0 ? asked : last != 0 && Ports.isFree(last) ? last : Ports.pick(kept.values());
    if (!Ports.isFree(port)) {
      throw new BelfryException(
          "port " + port + " is taken. Choose another with --port, or 0 for any");
    }
    kept.put("http.port", Integer.toString(port));
    save();
    return port;
  }

  int registryPort() {
    return Integer.parseInt(get("registry.port"));
  }

  /** The keys by which a client reaches the broker and the registry. */
  Map<String, String> connection() {
    Map<String, String> connection = new TreeMap<>(kafka().clientSettings());
    connection.putAll(
        Map.of(
            "schema.registry.url",
            "http://127.0.0.1:" + registryPort(),
            "basic.auth.credentials.source",
            "USER_INFO",
            "basic.auth.user.info",
            registryLogin()));
    return connection;
  }

  /**
   * Writes {@code client.properties} and {@code kcat.conf}.
   *
   * @param partitions how many the user asked for, which is kept if there are no topics yet
   */
  void writeClientFiles(int consolePort, Optional<String> partitions) {
    int existing = existingPartitions();
    EmbeddedKafka.Options kafka = kafka();
    Map<String, String> own = connection();
    own.put("console.url", "http://127.0.0.1:" + consolePort);
    List.of("console.token", "console.viewer.token").forEach(key -> own.put(key, get(key)));
    Path file = path("client.properties");
    PrivateFiles.access(
        file,
        () -> {
          List<String> added =
              new ArrayList<>(
                  Files.exists(file)
                      ? Files.readString(file).replaceFirst("^\uFEFF", "").lines().toList()
                      : List.of(
                          PARTITIONS + "=" + (existing == 0 ? DEFAULT_PARTITIONS : existing)));
          if (existing == 0 && partitions.isPresent()) {
            added.removeIf(line -> keyOf(line).equals(PARTITIONS));
            added.add(PARTITIONS + "=" + partitions.get());
          }
          added.removeIf(line -> line.equals(HEADING) || own.containsKey(keyOf(line)));
          // Once it is there it is the user's, who may rotate it.
          if (added.stream().map(DataFolder::keyOf).noneMatch(Seal.SETTING::equals)) {
            added.add(Seal.SETTING + "=" + get(Seal.SETTING));
          }
          PrivateFiles.write(
              path("kcat.conf"),
              lines(
                  Map.of(
                      "bootstrap.servers",
                      "127.0.0.1:" + kafka.port(),
                      "security.protocol",
                      "SASL_PLAINTEXT",
                      "sasl.mechanisms",
                      "PLAIN",
                      "sasl.username",
                      EmbeddedKafka.USER,
                      "sasl.password",
                      kafka.password())));
          return PrivateFiles.write(
              file,
              HEADING
                  + "\n"
                  + lines(own)
                  + added.stream().map(line -> line + "\n").collect(joining()));
        });
  }

  /** The broker has a folder for each partition of the inbox. */
  private int existingPartitions() {
    String[] found =
        kafka().brokerFolder().toFile().list((parent, name) -> name.matches(".*inbox-\\d+"));
    return found == null ? 0 : found.length;
  }

  String registryLogin() {
    return EmbeddedKafka.USER + ":" + get("password");
  }

  private String get(String key) {
    return requireNonNull(kept.get(key));
  }

  private void save() {
    PrivateFiles.access(
        path("up.properties"), () -> PrivateFiles.write(path("up.properties"), lines(kept)));
  }

  private static String lines(Map<String, String> settings) {
    return new TreeMap<>(settings)
        .entrySet().stream()
            .map(setting -> setting.getKey() + "=" + setting.getValue() + "\n")
            .collect(joining());
  }

  private static String keyOf(String line) {
    return line.strip().split("[\\s=:]", 2)[0];
  }

  private static String randomToken() {
    return UUID.randomUUID().toString().replace("-", "");
  }

  @Override
  public void close() {
    home.close();
  }
}

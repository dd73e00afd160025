package dev.belfry.client;

import static java.util.stream.Collectors.joining;

import dev.belfry.schemas.ClientConfig;
import java.util.Map;

/**
 * Kafka's clients take OAuth tokens and keys only from the addresses and files that two system
 * properties list. That protects a server whose users supply the settings. Belfry's come from
 * whoever starts it, so it lists what they name.
 */
final class OAuthSources {
  private OAuthSources() {}

  static void allow(ClientConfig config) {
    list("urls", config, "token\\.endpoint\\.url|jwks\\.endpoint\\.url");
    list("files", config, "assertion\\.(.+\\.)?file");
  }

  /** A list that the JVM was started with stands. */
  private static void list(String kind, ClientConfig config, String keys) {
    String named =
        config.under("").entrySet().stream()
            .filter(setting -> setting.getKey().matches(".*sasl\\.oauthbearer\\.(" + keys + ")"))
            .map(Map.Entry::getValue)
            .collect(joining(","));
    if (!named.isEmpty()) {
      System.getProperties()
          .putIfAbsent("org.apache.kafka.sasl.oauthbearer.allowed." + kind, named);
    }
  }
}

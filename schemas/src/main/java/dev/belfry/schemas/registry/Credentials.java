package dev.belfry.schemas.registry;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.web.WebClient;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a client signs in to the registry, by the settings of Confluent's own client. */
final class Credentials {
  private static final String BEARER_SOURCE = "bearer.auth.credentials.source";
  private static final String OAUTH = "OAUTHBEARER";

  private final ClientConfig settings;
  private final @Nullable AccessToken token;

  Credentials(ClientConfig settings, Supplier<AccessToken> oauth) {
    this.settings = settings;
    source(settings, "basic.auth.credentials.source", "URL", "USER_INFO");
    boolean usesOauth = source(settings, BEARER_SOURCE, "STATIC_TOKEN", OAUTH).equals(OAUTH);
    if (!usesOauth && settings.get(AccessToken.ISSUER).isPresent()) {
      throw new BelfryException(AccessToken.ISSUER + " needs " + BEARER_SOURCE + "=" + OAUTH);
    }
    this.token = usesOauth ? oauth.get() : null;
  }

  Map<String, String> headersFor(URI url) throws IOException {
    Map<String, String> headers = new HashMap<>();
    userAt(url).ifPresent(user -> headers.put("Authorization", WebClient.basic(user)));
    (token != null ? Optional.of(token.current()) : settings.get("bearer.auth.token"))
        .ifPresent(bearer -> headers.put("Authorization", "Bearer " + bearer));
    settings
        .get("bearer.auth.logical.cluster")
        .ifPresent(id -> headers.put("target-sr-cluster", id));
    settings
        .get("bearer.auth.identity.pool.id")
        .ifPresent(id -> headers.put("Confluent-Identity-Pool-Id", id));
    return headers;
  }

  /** Drops a token that was not taken, and says whether there is another to be had. */
  boolean renew() {
    if (token != null) {
      token.forget();
    }
    return token != null;
  }

  /** A gateway's answer may quote what a request with these headers signed in with. */
  String withoutSecrets(String text, URI url, Map<String, String> headers) {
    List<String> secrets =
        Stream.of(
                Optional.ofNullable(headers.get("Authorization"))
                    .map(value -> value.replaceFirst("\\w+ ", "")),
                userAt(url).map(user -> user.replaceFirst("[^:]*:", "")))
            .flatMap(Optional::stream)
            .filter(secret -> !secret.isEmpty())
            .toList();
    for (String secret : secrets) {
      text = text.replace(secret, "***");
    }
    return text;
  }

  private Optional<String> userAt(URI url) {
    return settings.get("basic.auth.user.info").or(() -> WebClient.userOf(url));
  }

  /** The first that is supported is the default. */
  private static String source(ClientConfig settings, String key, String... supported) {
    String source = settings.get(key).orElse(supported[0]).toUpperCase(Locale.ROOT);
    if (!List.of(supported).contains(source)) {
      throw new BelfryException(
          key + " must be " + String.join(" or ", supported) + ", but is " + source);
    }
    return source;
  }
}

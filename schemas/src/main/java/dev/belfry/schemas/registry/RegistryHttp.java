package dev.belfry.schemas.registry;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.Json;
import dev.belfry.schemas.Tries;
import dev.belfry.schemas.web.Proxies;
import dev.belfry.schemas.web.WebClient;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The registry's transport: several URLs, authentication, TLS and retries. */
final class RegistryHttp {
  /** A status that says something about the request itself, with its JSON. */
  record Answer(int status, Map<String, @Nullable Object> body) {}

  private static final String CONTENT_TYPE = "application/vnd.schemaregistry.v1+json";
  private static final Set<Integer> FINAL_STATUSES = Set.of(200, 400, 404, 409, 422);

  private final List<URI> urls;
  private final ClientConfig config;
  private final WebClient web;

  RegistryHttp(ClientConfig config) {
    this.config = config;
    this.urls =
        Arrays.stream(config.require("schema.registry.url").split(","))
            .map(RegistryHttp::parse)
            .toList();
    this.web =
        new WebClient(
            config.tls("schema.registry.").orElse(null),
            setting("proxy.host")
                .map(host -> Proxies.always(host + ":" + setting("proxy.port").orElse("80")))
                .orElse(Proxies.NONE),
            Duration.ofMillis(config.number("http.connect.timeout.ms", 5000)));
    urls.forEach(this::authorization);
  }

  Answer call(String method, String path, @Nullable Object body) {
    String failure = "";
    var tries = new Tries(1 + config.number("max.retries", 3), this::pauseAfter);
    while (tries.next()) {
      for (URI url : urls) {
        try {
          return send(url, method, path, body);
        } catch (IOException e) {
          failure =
              "the schema registry at "
                  + withoutCredentials(url)
                  + " is unavailable: "
                  + BelfryException.describe(e);
        }
      }
    }
    throw new RegistryUnavailableException(failure);
  }

  private Duration pauseAfter(int tries) {
    long longest =
        Math.min(
            config.number("retries.max.wait.ms", 20_000),
            (long) config.number("retries.wait.ms", 1000) << Math.min(tries - 1, 20));
    return Duration.ofMillis(ThreadLocalRandom.current().nextLong(longest + 1));
  }

  private Answer send(URI url, String method, String path, @Nullable Object body)
      throws IOException {
    Map<String, String> headers = authorization(url);
    headers.put("Accept", CONTENT_TYPE);
    if (body != null) {
      headers.put("Content-Type", CONTENT_TYPE);
    }
    WebClient.Response response =
        web.send(
            new WebClient.Request(
                method,
                URI.create(withoutCredentials(url) + path),
                headers,
                body == null ? null : Json.write(body)),
            Duration.ofMillis(config.number("http.read.timeout.ms", 10_000)),
            Integer.MAX_VALUE,
            cancel -> {});
    int status = response.status();
    if (!FINAL_STATUSES.contains(status)) {
      throw new IOException(
          "HTTP " + status + (status == 401 || status == 403 ? "; check its credentials" : ""));
    }
    try {
      return new Answer(status, Json.readObject(response.text()));
    } catch (BelfryException e) {
      throw new IOException("HTTP " + status + " from something that is no registry");
    }
  }

  private Map<String, String> authorization(URI url) {
    requireSource("bearer.auth.credentials.source", "STATIC_TOKEN");
    requireSource("basic.auth.credentials.source", "URL", "USER_INFO");
    Map<String, String> headers = new HashMap<>();
    setting("basic.auth.user.info")
        .or(() -> WebClient.userOf(url))
        .ifPresent(user -> headers.put("Authorization", WebClient.basic(user)));
    setting("bearer.auth.token")
        .ifPresent(token -> headers.put("Authorization", "Bearer " + token));
    setting("bearer.auth.logical.cluster").ifPresent(id -> headers.put("target-sr-cluster", id));
    setting("bearer.auth.identity.pool.id")
        .ifPresent(id -> headers.put("Confluent-Identity-Pool-Id", id));
    return headers;
  }

  private void requireSource(String key, String... supported) {
    setting(key)
        .filter(source -> !List.of(supported).contains(source.toUpperCase(Locale.ROOT)))
        .ifPresent(
            source -> {
              throw new BelfryException(
                  key + " must be " + String.join(" or ", supported) + ", but is " + source);
            });
  }

  /** Confluent's clients take these with or without the prefix. */
  private Optional<String> setting(String key) {
    return config.get("schema.registry." + key).or(() -> config.get(key));
  }

  private static URI parse(String url) {
    try {
      var parsed = new URI(url.strip());
      if (parsed.getRawAuthority() != null
          && List.of("http", "https").contains(String.valueOf(parsed.getScheme()))) {
        return parsed;
      }
    } catch (URISyntaxException e) {
      // The message would repeat the URL, with any password in it.
    }
    throw new BelfryException("schema.registry.url must be a list of http or https URLs");
  }

  private static String withoutCredentials(URI url) {
    return WebClient.originOf(url) + url.getRawPath().replaceAll("/+$", "");
  }
}

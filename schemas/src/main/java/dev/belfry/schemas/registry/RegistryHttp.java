package dev.belfry.schemas.registry;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.Json;
import dev.belfry.schemas.Tries;
import dev.belfry.schemas.web.Proxies;
import dev.belfry.schemas.web.WebClient;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The registry's transport: several URLs, a proxy, TLS and retries. */
final class RegistryHttp {
  /** A status that says something about the request itself, with its JSON. */
  record Answer(int status, Map<String, @Nullable Object> body) {}

  private static final String PREFIX = "schema.registry.";
  private static final String CONTENT_TYPE = "application/vnd.schemaregistry.v1+json";
  private static final Set<Integer> FINAL_STATUSES = Set.of(200, 400, 404, 409, 422);
  private static final int UNAUTHORIZED = 401;
  private static final int FORBIDDEN = 403;
  private static final int MAX_MESSAGE_LENGTH = 300;

  private final List<URI> urls;
  private final ClientConfig settings;
  private final Duration readTimeout;
  private final WebClient web;
  private final Credentials credentials;

  RegistryHttp(ClientConfig config) {
    // Confluent's clients take their settings with or without the prefix.
    Map<String, String> prefixed = config.under(PREFIX);
    prefixed.values().removeIf(String::isEmpty);
    this.settings = config.with(prefixed);
    this.urls =
        Arrays.stream(config.require(PREFIX + "url").split(",")).map(RegistryHttp::parse).toList();
    this.readTimeout = Duration.ofMillis(settings.number("http.read.timeout.ms", 10_000));
    Duration connectTimeout = Duration.ofMillis(settings.number("http.connect.timeout.ms", 5000));
    Proxies proxies = proxiesOf(settings);
    this.web = new WebClient(config.tls(PREFIX).orElse(null), proxies, connectTimeout);
    // A registry under a private authority often has a public issuer.
    this.credentials =
        new Credentials(
            settings,
            () ->
                new AccessToken(
                    settings,
                    new WebClient(
                        config.tlsBesidePublic(PREFIX).orElse(null), proxies, connectTimeout),
                    readTimeout));
  }

  /** Whether the URLs lead into a context of their own, as with {@code /contexts/.staging}. */
  boolean namesContext() {
    return urls.stream().allMatch(url -> url.getPath().matches(".*/contexts/\\.?[^./][^/]*/*"));
  }

  /** A refusal is not tried again, since the answer would be the same. */
  Answer call(String method, String path, @Nullable Object body) {
    String failure = "";
    var tries = new Tries(1 + settings.number("max.retries", 3), this::pauseAfter);
    while (tries.next()) {
      RegistryRefusalException refusal = null;
      for (URI url : urls) {
        try {
          return answerOf(url, method, path, body);
        } catch (RegistryRefusalException e) {
          refusal = e;
        } catch (IOException e) {
          failure = nameOf(url) + " is unavailable: " + BelfryException.describe(e);
        }
      }
      if (refusal != null) {
        throw refusal;
      }
    }
    throw new RegistryUnavailableException(failure);
  }

  private Duration pauseAfter(int tries) {
    long longest =
        Math.min(
            settings.number("retries.max.wait.ms", 20_000),
            (long) settings.number("retries.wait.ms", 1000) << Math.min(tries - 1, 20));
    return Duration.ofMillis(ThreadLocalRandom.current().nextLong(longest + 1));
  }

  private Answer answerOf(URI url, String method, String path, @Nullable Object body)
      throws IOException {
    Map<String, String> headers = credentials.headersFor(url);
    WebClient.Response response = send(url, method, path, headers, body);
    if (response.status() == UNAUTHORIZED && credentials.renew()) {
      headers = credentials.headersFor(url);
      response = send(url, method, path, headers, body);
    }
    int status = response.status();
    Optional<Map<String, @Nullable Object>> json = response.json();
    if (FINAL_STATUSES.contains(status)) {
      return new Answer(
          status,
          json.orElseThrow(
              () -> new IOException("HTTP " + status + " from something that is no registry")));
    }
    String reason = "HTTP " + status;
    if (json.orElse(Map.of()).get("message") instanceof String message) {
      reason += ": " + inOneLine(credentials.withoutSecrets(message, url, headers));
    }
    if (status == UNAUTHORIZED || status == FORBIDDEN) {
      throw new RegistryRefusalException(
          "%s refuses %s %s (%s); %s"
              .formatted(
                  nameOf(url),
                  method,
                  path,
                  reason,
                  status == FORBIDDEN
                      ? "give its credentials that right"
                      : "check its credentials, in basic.auth.user.info or bearer.auth.*"));
    }
    throw new IOException(reason);
  }

  private WebClient.Response send(
      URI url, String method, String path, Map<String, String> headers, @Nullable Object body)
      throws IOException {
    headers.put("Accept", CONTENT_TYPE);
    if (body != null) {
      headers.put("Content-Type", CONTENT_TYPE);
    }
    return web.send(
        new WebClient.Request(
            method,
            URI.create(withoutCredentials(url) + path),
            headers,
            body == null ? null : Json.write(body)),
        readTimeout,
        Integer.MAX_VALUE,
        cancel -> {});
  }

  private static String inOneLine(String message) {
    String line = message.replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
    return line.substring(0, Math.min(line.length(), MAX_MESSAGE_LENGTH));
  }

  private static Proxies proxiesOf(ClientConfig settings) {
    return settings
        .get("proxy.host")
        .map(host -> Proxies.always(host + ":" + settings.number("proxy.port", 80)))
        .orElse(Proxies.NONE);
  }

  private static URI parse(String url) {
    return WebClient.parseUrl(url)
        .orElseThrow(
            () -> new BelfryException("schema.registry.url must be a list of http or https URLs"));
  }

  private static String nameOf(URI url) {
    return "the schema registry at " + withoutCredentials(url);
  }

  private static String withoutCredentials(URI url) {
    return WebClient.originOf(url) + url.getRawPath().replaceAll("/+$", "");
  }
}

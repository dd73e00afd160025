package dev.belfry.schemas.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.web.WebClient;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The registry's OAuth token, fetched with client credentials and again before it expires. */
final class AccessToken {
  static final String ISSUER = "bearer.auth.issuer.endpoint.url";

  private static final int MAX_ANSWER_BYTES = 100_000;

  /** For an issuer that names no lifetime. A token that ends sooner is refused, and replaced. */
  private static final long USUAL_LIFETIME_SECONDS = 3600;

  private final WebClient web;
  private final Duration timeout;
  private final WebClient.Request request;
  private final int bufferSeconds;
  private String token = "";
  private long renewAt = System.nanoTime();

  AccessToken(ClientConfig settings, WebClient web, Duration timeout) {
    this.web = web;
    this.timeout = timeout;
    this.bufferSeconds = settings.number("bearer.auth.cache.expiry.buffer.seconds", 300);
    URI issuer =
        WebClient.parseUrl(settings.require(ISSUER))
            .orElseThrow(() -> new BelfryException(ISSUER + " must be an http or https URL"));
    String client =
        settings.require("bearer.auth.client.id")
            + ":"
            + settings.require("bearer.auth.client.secret");
    this.request =
        new WebClient.Request(
            "POST",
            issuer,
            Map.of(
                "Authorization", WebClient.basic(client),
                "Content-Type", "application/x-www-form-urlencoded",
                "Accept", "application/json"),
            "grant_type=client_credentials"
                + settings
                    .get("bearer.auth.scope")
                    .map(scope -> "&scope=" + URLEncoder.encode(scope, UTF_8))
                    .orElse(""));
  }

  synchronized String current() throws IOException {
    long now = System.nanoTime();
    if (now - renewAt >= 0) {
      WebClient.Response response = ask();
      Map<String, @Nullable Object> answer = response.json().orElse(Map.of());
      if (!(answer.get("access_token") instanceof String fresh)) {
        throw new IOException(refusal(response.status(), answer));
      }
      token = fresh;
      renewAt = now + TimeUnit.SECONDS.toNanos(secondsOfUse(answer));
    }
    return token;
  }

  /** The registry did not take it. */
  synchronized void forget() {
    renewAt = System.nanoTime();
  }

  private WebClient.Response ask() throws IOException {
    try {
      return web.send(request, timeout, MAX_ANSWER_BYTES, cancel -> {});
    } catch (IOException e) {
      // With a cause, only the cause would be shown.
      throw new IOException("cannot reach " + ISSUER + ": " + BelfryException.describe(e));
    }
  }

  /** A token that lives no longer than the buffer would otherwise be fetched for every call. */
  private long secondsOfUse(Map<String, @Nullable Object> answer) {
    String given = String.valueOf(answer.get("expires_in"));
    long lifetime = given.matches("\\d{1,9}") ? Long.parseLong(given) : USUAL_LIFETIME_SECONDS;
    return Math.max(lifetime - bufferSeconds, lifetime / 2);
  }

  /** It gives only the error's code, because a description may quote the secret. */
  private static String refusal(int status, Map<String, @Nullable Object> answer) {
    return "its issuer gave no token (HTTP "
        + status
        + (answer.get("error") instanceof String code && code.matches("[a-z_]{1,40}")
            ? ", " + code
            : "")
        + "); check "
        + ISSUER
        + ", bearer.auth.client.id, bearer.auth.client.secret and bearer.auth.scope";
  }
}

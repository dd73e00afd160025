package dev.belfry.worker;

import static java.util.stream.Collectors.joining;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.Json;
import dev.belfry.schemas.web.WebClient;
import dev.belfry.templates.Piece;
import dev.belfry.templates.web.Escapes;
import dev.belfry.templates.web.Url;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** The OAuth access token with which the mailer signs in, fetched again before it expires. */
final class MailToken {
  static final String PREFIX = "smtp.oauth.";

  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final int MAX_ANSWER_BYTES = 100_000;

  private final WebClient web;
  private final WebClient.Request request;
  private String token = "";
  private long renewAt = System.nanoTime();

  MailToken(ClientConfig config, WebClient web) {
    this.web = web;
    config.require("smtp.user");
    String url = config.require(PREFIX + "token.url");
    if (!url.matches("https://\\S+|http://(localhost|127\\.0\\.0\\.1)[:/]\\S*")) {
      throw new BelfryException(PREFIX + "token.url must begin with https://");
    }
    Map<String, String> form = new LinkedHashMap<>();
    form.put("grant_type", "client_credentials");
    form.put("client_id", config.require(PREFIX + "client.id"));
    form.put("client_secret", config.require(PREFIX + "client.secret"));
    config.get(PREFIX + "scope").ifPresent(scope -> form.put("scope", scope));
    config
        .get(PREFIX + "refresh.token")
        .ifPresent(
            refresh ->
                form.putAll(Map.of("grant_type", "refresh_token", "refresh_token", refresh)));
    this.request =
        new WebClient.Request(
            "POST",
            Url.of(List.of(new Piece.Literal(url))),
            Map.of(
                "Content-Type", "application/x-www-form-urlencoded", "Accept", "application/json"),
            form.entrySet().stream()
                .map(field -> field.getKey() + "=" + Escapes.url(field.getValue()))
                .collect(joining("&")));
  }

  synchronized String current() {
    if (System.nanoTime() - renewAt >= 0) {
      Map<String, @Nullable Object> answer = fetch();
      if (!(answer.get("access_token") instanceof String fresh)) {
        throw new BelfryException(
            "the mail's sign-in was refused: "
                + answer.getOrDefault("error_description", answer.get("error")));
      }
      token = fresh;
      renewAt =
          System.nanoTime()
              + TimeUnit.SECONDS.toNanos(
                      NumberUtils.toLong(String.valueOf(answer.get("expires_in"))))
                  / 2;
    }
    return token;
  }

  /** The server did not take it. */
  synchronized void forget() {
    renewAt = System.nanoTime();
  }

  private Map<String, @Nullable Object> fetch() {
    try {
      WebClient.Response response = web.send(request, TIMEOUT, MAX_ANSWER_BYTES, cancel -> {});
      return response.text().stripLeading().startsWith("{")
          ? Json.readObject(response.text())
          : Map.of("error", "HTTP " + response.status());
    } catch (IOException e) {
      throw new BelfryException(
          "cannot reach " + PREFIX + "token.url: " + BelfryException.describe(e), e);
    }
  }
}

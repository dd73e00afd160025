package dev.belfry.worker;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.template.Occasion;
import dev.belfry.model.text.Durations;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import dev.belfry.schemas.web.WebClient;
import dev.belfry.templates.OverLimit;
import dev.belfry.templates.Piece;
import dev.belfry.templates.values.Budget;
import dev.belfry.templates.web.Url;
import dev.belfry.text.InvalidValue;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLHandshakeException;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One attempt at a request. A status outside 2xx fails it. */
final class HttpAction {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(1);
  private static final int MAX_REDIRECTS = 10;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final int SHOWN_CHARS = 8192;

  /**
   * Far more than is shown, since a cut could fall inside a secret, which would then not be masked.
   */
  private static final int KEPT_BYTES = 128 * 1024;

  private final WebClient web;
  private final ActionSpec.Http spec;
  private final Attempt attempt;
  private final WebClient.Request first;
  private final boolean mayNameServer;
  private final Duration timeout;
  private final CompletableFuture<ActionResult> result = new CompletableFuture<>();
  private final CompletableFuture<Void> abandoned = new CompletableFuture<>();
  private volatile URI current;

  HttpAction(WebClient web, ActionSpec.Http spec, Attempt attempt) {
    this.web = web;
    this.spec = spec;
    this.attempt = attempt;
    List<Piece> url = attempt.rendering.pieces(spec.url());
    this.first = HttpRequests.of(spec, Url.of(url), attempt);
    this.current = first.url();
    this.mayNameServer = Url.text(Piece.masked(url)).contains(WebClient.hostOf(current));
    Duration limit = attempt.execution.timeout;
    this.timeout =
        requireNonNullElse(spec.timeout(), limit == null ? DEFAULT_TIMEOUT : limit.plusSeconds(1));
  }

  ActionResult run() {
    var unused = Attempt.start(this::exchange, result);
    try {
      return attempt.execution.await(
          result.completeOnTimeout(late(), timeout.toMillis(), TimeUnit.MILLISECONDS),
          () -> abandoned.complete(null));
    } finally {
      abandoned.complete(null);
    }
  }

  private ActionResult exchange() {
    try {
      WebClient.Request request = first;
      for (int redirects = 0; ; redirects++) {
        current = request.url();
        WebClient.Response response =
            web.send(
                request,
                timeout,
                spec.outputs().isEmpty() ? KEPT_BYTES : Budget.MAX_TEXT,
                this::cancelWhenAbandoned);
        String location = response.headers().get("Location");
        if (!spec.followRedirects() || !REDIRECTS.contains(response.status()) || location == null) {
          return resultOf(response);
        }
        if (redirects == MAX_REDIRECTS) {
          return ActionResult.failed(server() + " redirects more than " + MAX_REDIRECTS + " times");
        }
        request = HttpRequests.redirected(request, response.status(), location, attempt.masker);
      }
    } catch (IOException e) {
      return failureOf(e);
    }
  }

  private void cancelWhenAbandoned(Runnable cancel) {
    var unused = abandoned.thenRun(cancel);
  }

  /** The library's messages quote the host, which may come from a secret. */
  private ActionResult failureOf(IOException failure) {
    if (failure instanceof UnknownHostException || failure instanceof ConnectException) {
      return ActionResult.failed(
          (failure instanceof ConnectException
                  ? "cannot connect to "
                  : "cannot find the address of ")
              + (web.usesProxy(current) ? "the proxy for " : "")
              + server());
    }
    if (failure instanceof InterruptedIOException) {
      return late();
    }
    String cause = BelfryException.describe(failure);
    return ActionResult.failed(
        failure instanceof SSLHandshakeException && cause.contains("valid certification path")
            ? "the certificate of "
                + server()
                + " is from an unknown authority; add that to http.ssl.truststore.location"
            : "the request to "
                + server()
                + " failed: "
                + cause.replace(WebClient.hostOf(current), server()));
  }

  private ActionResult late() {
    return ActionResult.failed(server() + " did not answer within " + Durations.format(timeout));
  }

  private String server() {
    return mayNameServer ? WebClient.hostOf(current) : "the server";
  }

  /** The body of a success is not logged, since it may well hold a token. */
  private ActionResult resultOf(WebClient.Response response) {
    Map<String, String> outputs =
        new HashMap<>(Map.of(ActionSpec.Http.STATUS, Integer.toString(response.status())));
    String summary = "HTTP " + response.status() + " from " + server();
    if (response.status() / 100 == 2) {
      attempt.log(summary + "\n");
      try {
        var json = new JsonBody(response.text());
        spec.outputs().forEach((key, source) -> outputs.put(key, output(source, response, json)));
        return ActionResult.SUCCESS.with(outputs);
      } catch (InvalidValue e) {
        return ActionResult.failed(summary + ", but " + BelfryException.describe(e)).with(outputs);
      }
    }
    String location = response.headers().get("Location");
    if (location != null && REDIRECTS.contains(response.status())) {
      summary +=
          ", which redirects to "
              + StringUtils.substringBefore(location, "?")
              + "; to go there, set follow_redirects: true";
    } else if (!response.text().isBlank()) {
      summary +=
          ": " + StringUtils.abbreviate(attempt.masker.mask(response.text().strip()), SHOWN_CHARS);
    }
    attempt.log(summary + "\n");
    return ActionResult.failed(
            summary,
            new ActionResult.Retry(
                false,
                retryAfter(response.headers().getOrDefault("Retry-After", "")),
                null,
                List.of()))
        .with(outputs);
  }

  private String output(String source, WebClient.Response response, JsonBody json) {
    Map<String, @Nullable Object> fields =
        new HashMap<>(Map.of("status", response.status(), "headers", response.headers()));
    Set<String> read =
        Rendering.parsed(source).references().stream()
            .filter(reference -> reference.root().equals(Occasion.RESPONSE))
            .map(reference -> reference.key().orElse("text"))
            .collect(toSet());
    if (response.isCut() && (read.contains("text") || read.contains("json"))) {
      throw new InvalidValue(
          "its body is over the limit of " + Budget.MAX_TEXT / 1_000_000 + " MB");
    }
    fields.put("text", response.text());
    if (read.contains("json")) {
      fields.put("json", json.value());
    }
    try {
      return Piece.textOf(attempt.rendering.pieces(source, Map.of(Occasion.RESPONSE, fields)));
    } catch (OverLimit e) {
      throw new InvalidValue(e.problem());
    }
  }

  private static Duration retryAfter(String value) {
    try {
      return value.matches("\\d{1,9}")
          ? Duration.ofSeconds(Long.parseLong(value))
          : Duration.between(
              Instant.now(), ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME));
    } catch (DateTimeException e) {
      return Duration.ZERO;
    }
  }

  /** Parsed when the first output reads it. */
  private static final class JsonBody {
    private final String text;
    private @Nullable Object value;

    JsonBody(String text) {
      this.text = text;
    }

    @Nullable Object value() {
      if (value == null) {
        try {
          value = Json.read(text.replaceFirst("^\uFEFF", ""));
        } catch (BelfryException e) {
          throw new InvalidValue("its body is not JSON");
        }
      }
      return value;
    }
  }
}

package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.template.Piece;
import dev.belfry.model.text.Durations;
import dev.belfry.model.text.InvalidValue;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import java.io.ByteArrayOutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Sends one request. A status outside 2xx fails, redirects included. */
final class HttpAction {
  private static final Duration USUAL_TIMEOUT = Duration.ofMinutes(1);
  private static final int KEPT_BODY_BYTES = 8192;
  private static final Pattern NOT_IN_A_URL =
      Pattern.compile("[^\\w.~:/?#\\[\\]@!$&'()*+,;=%-]+|%(?!\\p{XDigit}{2})");
  private static final Pattern NOT_IN_A_HEADER = Pattern.compile("[^\\x20-\\x7e]+");

  static {
    // A request on a connection that the server has dropped fails, and many drop theirs after five
    // seconds.
    System.getProperties().putIfAbsent("jdk.httpclient.keepalive.timeout", "4");
  }

  /** Built on first use, since that takes a while. */
  private static final class Shared {
    static final HttpClient CLIENT =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  }

  ActionResult run(
      ActionSpec.Http http,
      Rendering rendering,
      String key,
      Execution execution,
      Consumer<String> log) {
    List<Piece> url = rendering.pieces(http.url());
    HttpRequest request = request(http, uriOf(url), rendering, key);
    String server =
        url.stream().anyMatch(piece -> piece instanceof Piece.Value value && value.operators())
            ? "the server"
            : request.uri().getHost();
    Duration timeout =
        requireNonNullElse(
            http.timeout(),
            requireNonNullElse(execution.timeout, USUAL_TIMEOUT)
                .plusMillis(execution.timeout == null ? 0 : 1000));
    var body = new ByteArrayOutputStream();
    CompletableFuture<HttpResponse<Void>> sent =
        Shared.CLIENT.sendAsync(
            request,
            HttpResponse.BodyHandlers.ofByteArrayConsumer(
                chunk -> {
                  if (body.size() <= KEPT_BODY_BYTES) {
                    chunk.ifPresent(body::writeBytes);
                  }
                }));
    CompletableFuture<ActionResult> result =
        sent.thenApply(response -> resultOf(response, body, server, log))
            .completeOnTimeout(
                ActionResult.failed(server + " did not answer within " + Durations.format(timeout)),
                timeout.toMillis(),
                TimeUnit.MILLISECONDS)
            .exceptionally(
                failure ->
                    ActionResult.failed(
                        failure.getCause() instanceof ConnectException
                            ? "cannot connect to " + server
                            : "the request to "
                                + server
                                + " failed: "
                                + BelfryException.describe(failure)));
    try {
      return execution.await(result, () -> sent.cancel(true));
    } finally {
      sent.cancel(true);
    }
  }

  private static HttpRequest request(
      ActionSpec.Http http, URI uri, Rendering rendering, String key) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    http.headers()
        .forEach(
            (name, source) ->
                headers.put(
                    name,
                    Escapes.percent(Escapes.oneLine(rendering.text(source)), NOT_IN_A_HEADER)));
    headers.putIfAbsent("Idempotency-Key", Escapes.percent(key, NOT_IN_A_HEADER));
    headers.putIfAbsent("User-Agent", "belfry");
    if (uri.getUserInfo() != null) {
      headers.putIfAbsent(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(uri.getUserInfo().getBytes(UTF_8)));
    }
    String body = null;
    String written = http.body();
    if (written != null) {
      String type =
          headers.computeIfAbsent(
              "Content-Type",
              name ->
                  written.matches("(?s)\\s*(\\{\\s*\"|\\[\\s*[\"{]).*")
                      ? "application/json"
                      : "text/plain; charset=utf-8");
      body = bodyOf(written, type.toLowerCase(Locale.ROOT), rendering);
    } else if (http.json() != null
        || (rendering.event().isPresent()
            && !Set.of("GET", "HEAD").contains(requireNonNullElse(http.method(), "POST")))) {
      headers.putIfAbsent("Content-Type", "application/json");
      body =
          Json.write(
              http.json() != null ? rendering.tree(http.json()) : rendering.event().orElseThrow());
    }
    HttpRequest.Builder request =
        HttpRequest.newBuilder(uri)
            .method(
                requireNonNullElse(http.method(), body == null ? "GET" : "POST"),
                body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(body));
    headers.forEach(request::header);
    return request.build();
  }

  private static String bodyOf(String source, String contentType, Rendering rendering) {
    if (contentType.contains("json")) {
      return jsonText(rendering.pieces(source));
    }
    if (contentType.contains("x-www-form-urlencoded")) {
      return rendering.escaped(source, HttpAction::inUrl);
    }
    return contentType.contains("html") || contentType.contains("xml")
        ? rendering.html(source)
        : rendering.text(source);
  }

  /** Inside a string a value is escaped, and outside one it is a whole JSON value. */
  private static String jsonText(List<Piece> pieces) {
    var json = new StringBuilder();
    boolean inString = false;
    for (Piece piece : pieces) {
      if (piece instanceof Piece.Value value) {
        json.append(
            inString
                ? Escapes.json(value.text())
                : value.lastFilter().equals("tojson") ? value.text() : Json.write(value.value()));
      } else {
        json.append(piece.text());
        inString ^=
            piece.text().replaceAll("(?s)\\\\.", "").chars().filter(letter -> letter == '"').count()
                    % 2
                == 1;
      }
    }
    return json.toString();
  }

  /**
   * Before the query, a secret or a var may be any part of the URL. Every other value is one
   * segment or one parameter.
   */
  private static URI uriOf(List<Piece> pieces) {
    var url = new StringBuilder();
    for (Piece piece : pieces) {
      boolean isText =
          piece instanceof Piece.Value value && (!value.operators() || url.indexOf("?") >= 0);
      url.append(
          isText
              ? inUrl((Piece.Value) piece)
              : Escapes.percent(
                  piece instanceof Piece.Value ? piece.text().strip() : piece.text(),
                  NOT_IN_A_URL));
      if (isText && url.indexOf("?") < 0 && url.toString().matches(".*/\\.\\.?")) {
        throw new InvalidValue("'" + piece.text() + "' cannot be a segment of a URL's path");
      }
    }
    try {
      var uri = new URI(url.toString());
      if (uri.getHost() != null && String.valueOf(uri.getScheme()).matches("(?i)https?")) {
        return uri;
      }
    } catch (URISyntaxException e) {
      // Its message would quote the URL, which may be a secret.
    }
    throw new InvalidValue(
        "the url is no http or https URL once it is rendered",
        "only a secret or a var may be a whole URL");
  }

  private static String inUrl(Piece.Value value) {
    return value.lastFilter().equals("urlencode") ? value.text() : Escapes.url(value.text());
  }

  private static ActionResult resultOf(
      HttpResponse<Void> response,
      ByteArrayOutputStream body,
      String server,
      Consumer<String> log) {
    // A body that was cut is not shown, since the cut could fall inside a secret.
    String text = body.size() > KEPT_BODY_BYTES ? "" : body.toString(UTF_8).strip();
    String summary =
        "HTTP " + response.statusCode() + " from " + server + (text.isEmpty() ? "" : ": " + text);
    log.accept(summary + "\n");
    return response.statusCode() / 100 == 2
        ? ActionResult.SUCCESS
        : new ActionResult(
            AttemptOutcome.FAILED,
            summary,
            Map.of(),
            response
                .headers()
                .firstValue("Retry-After")
                .map(HttpAction::retryAfter)
                .orElse(Duration.ZERO));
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
}

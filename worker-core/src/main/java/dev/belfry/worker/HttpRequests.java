package dev.belfry.worker;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.ActionSpec;
import dev.belfry.schemas.Json;
import dev.belfry.schemas.web.WebClient;
import dev.belfry.templates.Piece;
import dev.belfry.templates.web.Bodies;
import dev.belfry.templates.web.Escapes;
import dev.belfry.text.InvalidValue;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.utils.URIUtils;

/** Builds the request of an {@code http} action, and the one that follows a redirect. */
final class HttpRequests {
  private static final Pattern NOT_IN_A_HEADER = Pattern.compile("[^\\x20-\\x7e]+");
  private static final Pattern NOT_IN_A_LOCATION = Pattern.compile("[^!-~]+|[\"<>\\\\^`{|}]");
  private static final Pattern BEGINS_AS_JSON = Pattern.compile("\\s*(\\{\\s*\"|\\[\\s*[\"{])");

  /** Any other header may be a credential, whatever its name. */
  private static final Set<String> SAFE_ANYWHERE =
      Set.of("accept", "accept-language", "content-type", "idempotency-key", "user-agent");

  private HttpRequests() {}

  static WebClient.Request of(ActionSpec.Http http, URI url, Attempt attempt) {
    Rendering rendering = attempt.rendering;
    Map<String, String> headers = headersOf(http, rendering::pieces);
    headers.putIfAbsent("Idempotency-Key", Escapes.percent(attempt.work.key(), NOT_IN_A_HEADER));
    WebClient.userOf(url)
        .ifPresent(user -> headers.putIfAbsent("Authorization", WebClient.basic(user)));
    String method = methodOf(http, rendering.event().isPresent());
    String body = null;
    if (http.body() != null) {
      body = bodyOf(http.body(), headers, rendering::pieces);
    } else if (http.json() != null
        || (rendering.event().isPresent() && !Set.of("GET", "HEAD").contains(method))) {
      headers.putIfAbsent("Content-Type", "application/json");
      body =
          Json.write(
              http.json() != null
                  ? Rendering.tree(http.json(), rendering::pieces)
                  : rendering.event().orElseThrow());
    }
    return new WebClient.Request(method, url, headers, body);
  }

  static String methodOf(ActionSpec.Http http, boolean hasEvent) {
    return requireNonNullElse(
        http.method(), hasEvent || http.json() != null || http.body() != null ? "POST" : "GET");
  }

  static Map<String, String> headersOf(ActionSpec.Http http, Function<String, List<Piece>> pieces) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    http.headers()
        .forEach(
            (name, source) ->
                headers.put(
                    name,
                    Escapes.percent(
                        Escapes.oneLine(Piece.textOf(pieces.apply(source))), NOT_IN_A_HEADER)));
    return headers;
  }

  /** Adds a {@code Content-Type} to headers that lack one. */
  static String bodyOf(
      String source, Map<String, String> headers, Function<String, List<Piece>> pieces) {
    String type =
        headers.computeIfAbsent(
            "Content-Type",
            name ->
                BEGINS_AS_JSON.matcher(source).lookingAt()
                    ? "application/json"
                    : "text/plain; charset=utf-8");
    return Bodies.of(pieces.apply(source), type);
  }

  /**
   * After 302 or 303 the server has taken the request, and points to its answer. After any other it
   * has not, so the body goes along.
   */
  static WebClient.Request redirected(
      WebClient.Request request, int status, String location, Masker masker) {
    URI url = resolve(request.url(), location);
    boolean fetchesAnswer =
        (status == 303 && !request.method().equals("HEAD"))
            || (status == 302 && request.method().equals("POST"));
    String body = fetchesAnswer ? null : request.body();
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.putAll(request.headers());
    if (fetchesAnswer) {
      headers.remove("Content-Type");
    }
    if (!isSameServer(request.url(), url)) {
      headers
          .entrySet()
          .removeIf(
              header ->
                  !SAFE_ANYWHERE.contains(header.getKey().toLowerCase(Locale.ROOT))
                      || masker.secretIn(header.getValue()).isPresent());
      if (body != null && masker.secretIn(body).isPresent()) {
        throw new InvalidValue(
            "the request's body holds a secret, so it does not follow the redirect to "
                + WebClient.originOf(url));
      }
    }
    return new WebClient.Request(fetchesAnswer ? "GET" : request.method(), url, headers, body);
  }

  private static URI resolve(URI base, String location) {
    try {
      URI url = URIUtils.resolve(base, new URI(Escapes.percent(location, NOT_IN_A_LOCATION)));
      if (url.getRawAuthority() != null && url.getScheme().matches("(?i)https?")) {
        return url;
      }
    } catch (URISyntaxException e) {
      // The same message serves.
    }
    throw new InvalidValue(
        "the server redirects to '" + location + "', which is no http or https URL");
  }

  /** The step from http to https on one host counts as staying. */
  private static boolean isSameServer(URI from, URI to) {
    String origin = WebClient.originOf(from);
    return WebClient.originOf(to).equalsIgnoreCase(origin)
        || WebClient.originOf(to).equalsIgnoreCase(origin.replaceFirst("^http:", "https:"));
  }
}

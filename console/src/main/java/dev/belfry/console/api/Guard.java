package dev.belfry.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.schemas.BelfryException;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.javalin.http.UnauthorizedResponse;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Lets in the holders of a token, as a bearer token or through a session, and keeps out other
 * sites.
 */
public final class Guard {
  public static final String POLICY =
      "default-src 'none'; script-src 'self'; img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; style-src 'self'";

  private static final Set<String> OPEN = Set.of("/healthz", "/readyz");
  private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");
  private static final Duration SESSION = Duration.ofDays(7);
  private static final int MIN_TOKEN = 16;

  /**
   * Who is asking. The CSRF token is empty for a bearer token, which no other site can make a
   * browser send.
   */
  public record Visitor(boolean mayChange, String csrf) {}

  /** A cookie whose signature holds. */
  private record Session(String id, String token) {}

  private final URI url;
  private final SignOuts signOuts;
  private final String token;
  private final List<String> tokens;
  private final String cookie;

  public Guard(URI url, String token, @Nullable String viewerToken, SignOuts signOuts) {
    this.signOuts = signOuts;
    this.url = url;
    this.token = token;
    this.tokens = Stream.concat(Stream.of(token), Stream.ofNullable(viewerToken)).toList();
    // A browser shares a host's cookies between its ports.
    this.cookie = "belfry_" + Math.max(0, url.getPort());
    if (tokens.stream().anyMatch(each -> each.length() < MIN_TOKEN) || token.equals(viewerToken)) {
      throw new BelfryException(
          "console.token and console.viewer.token must differ, and have at least "
              + MIN_TOKEN
              + " characters");
    }
  }

  public Optional<Visitor> visitor(Context context) {
    String authorization = context.header("Authorization");
    if (authorization != null) {
      return matching(authorization.replaceFirst("(?i)^Bearer +", ""))
          .map(found -> new Visitor(found.equals(token), ""));
    }
    return session(context)
        .map(
            found ->
                new Visitor(found.token().equals(token), sign(found.token(), "csrf" + found.id())));
  }

  /**
   * Empty unless the address is one of this console's, so that no link can lead someone elsewhere
   * through it.
   */
  public static Optional<String> ownAddress(@Nullable String address) {
    return Optional.ofNullable(address)
        .filter(text -> text.matches("/(?!/|log(in|out))[!-~&&[^\\\\]]*"));
  }

  /** A name for one of this console's cookies. */
  public String cookieName(String purpose) {
    return cookie + "_" + purpose;
  }

  private Optional<Session> session(Context context) {
    String value = requireNonNullElse(context.cookie(cookie), "");
    String id = StringUtils.substringBeforeLast(value, ".");
    return tokens.stream()
        .filter(each -> signOuts.allows(id) && same(value, id + "." + sign(each, id)))
        .findFirst()
        .map(found -> new Session(id, found));
  }

  public void protect(RoutesConfig routes) {
    routes.before(this::check);
    routes.get("/login", context -> signIn(context, context.queryParam("token")));
    routes.post("/login", context -> signIn(context, context.formParam("token")));
    routes.post(
        "/logout",
        context -> {
          setCookie(context, "", Duration.ZERO);
          session(context).map(Session::id).ifPresent(signOuts::add);
          context.redirect("/", HttpStatus.SEE_OTHER);
        });
  }

  private void check(Context context) {
    Map.of(
            "Content-Security-Policy",
            POLICY,
            "X-Content-Type-Options",
            "nosniff",
            "Referrer-Policy",
            "same-origin",
            "Cache-Control",
            "no-store")
        .forEach(context::header);
    if (OPEN.contains(context.path())) {
      return;
    }
    String host = requireNonNullElse(context.header("Host"), "").toLowerCase(Locale.ROOT);
    String name = host.replaceFirst(":\\d+$", "");
    if (!LOOPBACK.contains(name) && !name.equalsIgnoreCase(url.getHost())) {
      throw new ForbiddenResponse("this is not the console's address, which console.url sets");
    }
    boolean changes =
        !context.method().equals(HandlerType.GET) && !context.method().equals(HandlerType.HEAD);
    String origin = context.header("Origin");
    if (changes
        && origin != null
        && !Stream.of(
                "http://" + host, "https://" + host, url.getScheme() + "://" + url.getAuthority())
            .anyMatch(origin::equalsIgnoreCase)) {
      throw new ForbiddenResponse("the request comes from another site");
    }
    // Signing out must work from any tab, however old its page. Another site's form brings no
    // cookie.
    if (context.path().equals("/login") || context.path().equals("/logout")) {
      return;
    }
    Visitor visitor =
        visitor(context).orElseThrow(() -> unauthorized(context, "this needs a token"));
    if (changes
        && !visitor.csrf().isEmpty()
        && !same(visitor.csrf(), requireNonNullElse(context.formParam("csrf"), ""))) {
      throw new ForbiddenResponse("the form has expired; load its page again");
    }
    if (!visitor.mayChange() && (changes || context.path().startsWith("/do/"))) {
      throw new ForbiddenResponse("this token may only look");
    }
  }

  /**
   * The cookie is signed with the token and does not hold it, so changing the token ends its
   * sessions.
   */
  private void signIn(Context context, @Nullable String given) {
    String found =
        matching(requireNonNullElse(given, "").strip())
            .orElseThrow(
                () ->
                    unauthorized(
                        context, given == null ? "this needs a token" : "that is not the token"));
    Optional<Session> present = session(context);
    // Opening the link again keeps the session, whose CSRF token is in the forms of the other tabs.
    if (present.filter(session -> session.token().equals(found)).isEmpty()) {
      present.map(Session::id).ifPresent(signOuts::add);
      String id = Instant.now().plus(SESSION).getEpochSecond() + "." + UUID.randomUUID();
      setCookie(context, id + "." + sign(found, id), SESSION);
    }
    context.redirect(
        ownAddress(context.method().equals(HandlerType.POST) ? context.formParam("next") : null)
            .orElse("/"),
        HttpStatus.SEE_OTHER);
  }

  private void setCookie(Context context, String value, Duration life) {
    context.header(
        "Set-Cookie",
        cookie
            + "="
            + value
            + "; Path=/; HttpOnly; SameSite=Lax; Max-Age="
            + life.toSeconds()
            + ("https".equals(url.getScheme()) ? "; Secure" : ""));
  }

  private static UnauthorizedResponse unauthorized(Context context, String message) {
    context.header("WWW-Authenticate", "Bearer");
    return new UnauthorizedResponse(message);
  }

  private Optional<String> matching(String given) {
    return tokens.stream().filter(each -> same(each, given)).findFirst();
  }

  private static boolean same(String one, String other) {
    return MessageDigest.isEqual(one.getBytes(UTF_8), other.getBytes(UTF_8));
  }

  private static String sign(String key, String text) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key.getBytes(UTF_8), mac.getAlgorithm()));
      return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}

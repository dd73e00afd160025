package dev.belfry.schemas.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.auth.BasicCredentialsProvider;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.SystemDefaultRoutePlanner;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.HttpsSupport;
import org.apache.hc.client5.http.ssl.TlsSocketStrategy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.net.URIAuthority;
import org.apache.hc.core5.ssl.SSLContexts;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** Sends each request exactly once. It follows no redirect, and keeps no cookie. */
public final class WebClient {
  public record Request(
      String method, URI url, Map<String, String> headers, @Nullable String body) {}

  /**
   * An answer, with its body decompressed and decoded.
   *
   * @param headers whose names may be given in any letter case
   * @param isCut whether the body was longer than what was to be kept
   */
  public record Response(int status, Map<String, String> headers, String text, boolean isCut) {
    /** Empty if the body is no JSON object. */
    public Optional<Map<String, @Nullable Object>> json() {
      try {
        return Optional.of(Json.readObject(text));
      } catch (BelfryException e) {
        return Optional.empty();
      }
    }
  }

  private static final String PROXY = "proxy";
  private static final int MAX_CONNECTIONS = 10_000;

  /** Many servers drop an idle connection after five seconds, and a request on it would fail. */
  private static final TimeValue KEEP_ALIVE = TimeValue.ofSeconds(4);

  private static final TimeValue CHECKED_WHEN_IDLE_FOR = TimeValue.ofMilliseconds(100);

  private final @Nullable SSLContext tls;
  private final Proxies proxies;
  private final Duration connectTimeout;

  // Both take a while to build, and many a process needs neither.
  private @Nullable CloseableHttpClient client;
  private @Nullable TlsSocketStrategy handshakes;

  public WebClient(@Nullable SSLContext tls, Proxies proxies, Duration connectTimeout) {
    this.tls = tls;
    this.proxies = proxies;
    this.connectTimeout = connectTimeout;
  }

  /**
   * Reads the answer to its end.
   *
   * @param silence how long the server may say nothing
   * @param started is given a way to break the exchange off from another thread
   */
  public Response send(Request request, Duration silence, int keptBytes, Consumer<Runnable> started)
      throws IOException {
    var message = new HttpUriRequestBase(request.method(), request.url());
    HttpHost server = serverOf(request.url());
    message.setAuthority(
        new URIAuthority(server.getHostName(), authorityOf(request.url()).getPort()));
    request.headers().forEach(message::setHeader);
    if (request.body() != null) {
      message.setEntity(new ByteArrayEntity(request.body().getBytes(UTF_8), null));
    }
    HttpClientContext context = HttpClientContext.create();
    context.setRequestConfig(
        RequestConfig.custom()
            .setResponseTimeout(Timeout.of(silence))
            .setConnectionKeepAlive(KEEP_ALIVE)
            // The offer to switch to TLS makes some proxies refuse the request.
            .setProtocolUpgradeEnabled(false)
            .build());
    proxies.of(request.url()).ifPresent(proxy -> goThrough(proxy, context));
    started.accept(message::cancel);
    return client().execute(server, message, context, response -> read(response, keptBytes));
  }

  public boolean usesProxy(URI url) {
    return proxies.of(url).isPresent();
  }

  /**
   * The {@code user:password} in a URL, decoded. Java's own method misses it if the host has a _.
   */
  public static Optional<String> userOf(URI url) {
    return Optional.ofNullable(authorityOf(url).getUserInfo())
        .map(user -> URLDecoder.decode(user.replace("+", "%2B"), UTF_8));
  }

  /** Empty unless it is an http or https URL with a host, which may have a _. */
  public static Optional<URI> parseUrl(String text) {
    try {
      var url = new URI(text.strip());
      boolean isValid =
          String.valueOf(url.getScheme()).matches("https?")
              && URIAuthority.create(url.getRawAuthority()) != null;
      return isValid ? Optional.of(url) : Optional.empty();
    } catch (URISyntaxException | IllegalArgumentException e) {
      // Its message would quote the URL, with any password in it.
      return Optional.empty();
    }
  }

  /** The scheme, the host and any port. */
  public static String originOf(URI url) {
    return url.getScheme() + "://" + url.getRawAuthority().replaceFirst(".*@", "");
  }

  public static String hostOf(URI url) {
    return authorityOf(url).getHostName();
  }

  /** The value of an {@code Authorization} header for {@code user:password}. */
  public static String basic(String user) {
    return "Basic "
        + Base64.getEncoder()
            .encodeToString((user.contains(":") ? user : user + ":").getBytes(UTF_8));
  }

  static HttpHost serverOf(URI url) {
    URIAuthority authority = authorityOf(url);
    int defaultPort = url.getScheme().equalsIgnoreCase("https") ? 443 : 80;
    return new HttpHost(
        url.getScheme(),
        authority.getHostName(),
        authority.getPort() < 0 ? defaultPort : authority.getPort());
  }

  private static URIAuthority authorityOf(URI url) {
    try {
      return URIAuthority.create(url.getRawAuthority());
    } catch (URISyntaxException | IllegalArgumentException e) {
      // Its message would quote the URL, with any password in it.
      throw new BelfryException("a URL has no valid host and port");
    }
  }

  private static void goThrough(URI proxy, HttpClientContext context) {
    context.setAttribute(PROXY, serverOf(proxy));
    var credentials = new BasicCredentialsProvider();
    userOf(proxy)
        .map(user -> user.split(":", 2))
        .ifPresent(
            user ->
                credentials.setCredentials(
                    new AuthScope(serverOf(proxy)),
                    new UsernamePasswordCredentials(
                        user[0], (user.length > 1 ? user[1] : "").toCharArray())));
    context.setCredentialsProvider(credentials);
  }

  private static Response read(ClassicHttpResponse response, int keptBytes) throws IOException {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Header header : response.getHeaders()) {
      headers.merge(header.getName(), header.getValue(), (first, next) -> first + ", " + next);
    }
    HttpEntity entity = response.getEntity();
    if (entity == null) {
      return new Response(response.getCode(), headers, "", false);
    }
    try (InputStream body = entity.getContent()) {
      byte[] kept = body.readNBytes(keptBytes);
      boolean isCut = body.transferTo(OutputStream.nullOutputStream()) > 0;
      Charset charset =
          ContentType.getCharset(ContentType.parseLenient(entity.getContentType()), UTF_8);
      return new Response(response.getCode(), headers, new String(kept, charset), isCut);
    }
  }

  private synchronized CloseableHttpClient client() {
    if (client == null) {
      client =
          HttpClients.custom()
              .setConnectionManager(
                  PoolingHttpClientConnectionManagerBuilder.create()
                      .setTlsSocketStrategy(
                          (socket, host, port, attachment, context) ->
                              handshakes().upgrade(socket, host, port, attachment, context))
                      .setDefaultConnectionConfig(
                          ConnectionConfig.custom()
                              .setConnectTimeout(Timeout.of(connectTimeout))
                              .setSocketTimeout(Timeout.of(connectTimeout))
                              .setValidateAfterInactivity(CHECKED_WHEN_IDLE_FOR)
                              .build())
                      .setMaxConnTotal(MAX_CONNECTIONS)
                      .setMaxConnPerRoute(MAX_CONNECTIONS)
                      .build())
              .setRoutePlanner(new Routes())
              .setUserAgent("belfry")
              .evictExpiredConnections()
              .disableAutomaticRetries()
              .disableRedirectHandling()
              .disableCookieManagement()
              .disableConnectionState()
              .build();
    }
    return client;
  }

  /** The JDK's own check of the host name would refuse one with a _. */
  private synchronized TlsSocketStrategy handshakes() {
    if (handshakes == null) {
      handshakes =
          new DefaultClientTlsStrategy(
              tls != null ? tls : SSLContexts.createSystemDefault(),
              HostnameVerificationPolicy.CLIENT,
              HttpsSupport.getDefaultHostnameVerifier());
    }
    return handshakes;
  }

  /** The proxy that was chosen for the request, or else the JVM's. */
  private static final class Routes extends SystemDefaultRoutePlanner {
    Routes() {
      super(null);
    }

    @Override
    protected @Nullable HttpHost determineProxy(HttpHost target, HttpContext context)
        throws HttpException {
      return context.getAttribute(PROXY) instanceof HttpHost proxy
          ? proxy
          : super.determineProxy(target, context);
    }
  }
}

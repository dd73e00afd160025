package dev.belfry.schemas.web;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.schemas.BelfryException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hc.core5.net.InetAddressUtils;

/** Which proxy serves a request, by the conventions of {@code http_proxy} and {@code no_proxy}. */
public final class Proxies {
  public static final Proxies NONE = new Proxies(Map.of());

  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|::1");
  private static final Pattern WITH_PORT = Pattern.compile("(?:\\[(.*)]|([^:]*))(?::(\\d{1,5}))?");

  private final Map<String, String> environment;

  public Proxies(Map<String, String> environment) {
    this.environment = environment;
  }

  public static Proxies always(String proxy) {
    return new Proxies(Map.of("http_proxy", proxy, "https_proxy", proxy));
  }

  /** Its URL, with any user and password. */
  public Optional<URI> of(URI target) {
    String host = hostOf(target);
    if (Arrays.stream(variable("no_proxy").orElse("").toLowerCase(Locale.ROOT).split("[,\\s]+"))
        .anyMatch(entry -> covers(entry, host, WebClient.serverOf(target).getPort()))) {
      return Optional.empty();
    }
    String name = target.getScheme().toLowerCase(Locale.ROOT) + "_proxy";
    // A proxy on another machine would take the loopback address for its own.
    return variable(name)
        .map(text -> parse(name, text))
        .filter(
            proxy ->
                !LOOPBACK.matcher(host).matches() || LOOPBACK.matcher(hostOf(proxy)).matches());
  }

  private Optional<String> variable(String name) {
    return Stream.of(name, name.toUpperCase(Locale.ROOT))
        .map(environment::get)
        .filter(value -> value != null && !value.isBlank())
        .findFirst()
        .map(String::strip);
  }

  private static URI parse(String name, String text) {
    try {
      var proxy = new URI(text.contains("://") ? text : "http://" + text);
      if (proxy.getScheme().matches("(?i)https?") && proxy.getRawAuthority() != null) {
        return proxy;
      }
    } catch (URISyntaxException e) {
      // Its message would quote the password.
    }
    throw new BelfryException(name + " must be like http://user:password@host:3128");
  }

  private static boolean covers(String entry, String host, int port) {
    if (entry.contains("/")) {
      return isInNetwork(host, entry.split("/", 2));
    }
    Matcher parts = WITH_PORT.matcher(entry);
    if (!parts.matches()) {
      return entry.equals(host);
    }
    String name = requireNonNullElse(parts.group(1), parts.group(2)).replaceFirst("^\\*?\\.", "");
    return (name.equals("*") || host.equals(name) || (!name.isEmpty() && host.endsWith("." + name)))
        && (parts.group(3) == null || Integer.parseInt(parts.group(3)) == port);
  }

  private static boolean isInNetwork(String host, String[] network) {
    if (!isAddress(host) || !isAddress(network[0]) || !network[1].matches("\\d{1,3}")) {
      return false;
    }
    try {
      byte[] own = InetAddress.getByName(host).getAddress();
      byte[] base = InetAddress.getByName(network[0]).getAddress();
      return own.length == base.length
          && new BigInteger(1, own).xor(new BigInteger(1, base)).bitLength()
              <= own.length * Byte.SIZE - Integer.parseInt(network[1]);
    } catch (UnknownHostException e) {
      return false;
    }
  }

  private static boolean isAddress(String text) {
    return InetAddressUtils.isIPv4(text) || InetAddressUtils.isIPv6(text);
  }

  private static String hostOf(URI url) {
    return WebClient.serverOf(url)
        .getHostName()
        .toLowerCase(Locale.ROOT)
        .replaceAll("[\\[\\]]", "");
  }
}

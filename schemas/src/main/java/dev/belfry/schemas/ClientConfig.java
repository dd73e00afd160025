package dev.belfry.schemas;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;

/**
 * A properties file with Kafka's, Confluent's and Belfry's own keys. The environment overrides any
 * of them: {@code BELFRY_BOOTSTRAP_SERVERS} sets {@code bootstrap.servers}.
 */
public final class ClientConfig {
  private static final String ENV_PREFIX = "BELFRY_";
  private static final Pattern NOT_A_SETTING =
      Pattern.compile("BELFRY_((SECRET|VAR|VALUE)_.*|CONFIG|JAVA_OPTS|CLASSPATH)");

  private final SortedMap<String, String> values;

  public ClientConfig(Map<String, String> values) {
    this.values = new TreeMap<>(values);
  }

  public static ClientConfig load(Path file) {
    return load(file, System.getenv());
  }

  public static ClientConfig load(Path file, Map<String, String> environment) {
    var properties = new Properties();
    try {
      properties.load(new StringReader(Files.readString(file).replaceFirst("^\uFEFF", "")));
    } catch (CharacterCodingException e) {
      throw new BelfryException(file + " is not UTF-8 text", e);
    } catch (IOException | IllegalArgumentException e) {
      throw new BelfryException("cannot read " + file + ": " + BelfryException.describe(e), e);
    }
    Map<String, String> values = new HashMap<>();
    properties
        .stringPropertyNames()
        .forEach(key -> values.put(key, properties.getProperty(key).strip()));
    return new ClientConfig(values).overriddenBy(environment);
  }

  public ClientConfig overriddenBy(Map<String, String> environment) {
    Map<String, String> merged = new HashMap<>(values);
    environment.forEach(
        (name, value) -> {
          if (name.startsWith(ENV_PREFIX) && !NOT_A_SETTING.matcher(name).matches()) {
            merged.put(keyOf(name.substring(ENV_PREFIX.length())), value);
          }
        });
    return new ClientConfig(merged);
  }

  public ClientConfig with(Map<String, String> overrides) {
    Map<String, String> merged = new HashMap<>(values);
    merged.putAll(overrides);
    return new ClientConfig(merged);
  }

  /**
   * As in Kafka's container images, one underscore is a dot, two are an underscore, and three a
   * dash.
   */
  private static String keyOf(String name) {
    return name.toLowerCase(Locale.ROOT).replace("___", "-").replace('_', '.').replace("..", "_");
  }

  public Optional<String> get(String key) {
    return Optional.ofNullable(values.get(key)).filter(value -> !value.isEmpty());
  }

  public String require(String key) {
    return get(key).orElseThrow(() -> new BelfryException("the configuration has no " + key));
  }

  public int number(String key, int otherwise) {
    String text = get(key).orElse(Integer.toString(otherwise));
    if (!text.matches("\\d{1,9}")) {
      throw new BelfryException(key + " must be a whole number, but is '" + text + "'");
    }
    return Integer.parseInt(text);
  }

  public boolean flag(String key, boolean otherwise) {
    String text = get(key).orElse(Boolean.toString(otherwise));
    if (!text.matches("(?i)true|false")) {
      throw new BelfryException(key + " must be true or false, but is '" + text + "'");
    }
    return Boolean.parseBoolean(text);
  }

  /** The settings under a prefix, without it. */
  public SortedMap<String, String> under(String prefix) {
    SortedMap<String, String> found = new TreeMap<>();
    values
        .subMap(prefix, prefix + Character.MAX_VALUE)
        .forEach((key, value) -> found.put(key.substring(prefix.length()), value));
    return found;
  }

  /**
   * TLS as the {@code ssl.*} settings under a prefix describe it, by Kafka's names. Empty if there
   * are none.
   */
  public Optional<SSLContext> tls(String prefix) {
    return under(prefix + "ssl.").isEmpty()
        ? Optional.empty()
        : Optional.of(Tls.only(prefix, under(prefix)));
  }

  /** The same for a client of many servers, which goes on trusting the public authorities. */
  public Optional<SSLContext> tlsBesidePublic(String prefix) {
    return under(prefix + "ssl.").isEmpty()
        ? Optional.empty()
        : Optional.of(Tls.besidePublic(prefix, under(prefix)));
  }

  /** Everything, for a Kafka client to take what it knows. */
  public Map<String, Object> forKafka() {
    require("bootstrap.servers");
    return new HashMap<>(values);
  }
}

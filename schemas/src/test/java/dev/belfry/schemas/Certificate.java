package dev.belfry.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;

/**
 * A self-signed certificate for 127.0.0.1, in a store that serves as both key store and trust
 * store.
 */
public record Certificate(Path store) {
  private static final String PASSWORD = "changeit";

  public static Certificate create(Path folder) throws IOException, InterruptedException {
    Path store = folder.resolve("loopback.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=loopback",
                "-ext",
                "SAN=ip:127.0.0.1",
                "-keystore",
                store.toString(),
                "-storepass",
                PASSWORD)
            .redirectErrorStream(true)
            .start();
    assertThat(keytool.waitFor()).isZero();
    return new Certificate(store);
  }

  public Map<String, String> trust(String prefix) {
    return settings(prefix + "ssl.truststore.");
  }

  public Map<String, String> settings(String prefix) {
    return Map.of(
        prefix + "location",
        store.toString(),
        prefix + "password",
        PASSWORD,
        prefix + "type",
        "PKCS12");
  }

  public SSLContext serverContext() {
    try (var factory = new DefaultSslEngineFactory()) {
      factory.configure(new ConfigDef().withClientSslSupport().parse(settings("ssl.keystore.")));
      return factory.sslContext();
    }
  }
}

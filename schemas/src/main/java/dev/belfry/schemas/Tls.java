package dev.belfry.schemas;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Reads {@code ssl.*} settings, by Kafka's names. */
final class Tls {
  private final Map<String, String> settings;

  private Tls(Map<String, String> settings) {
    this.settings = settings;
  }

  static SSLContext only(String prefix, Map<String, String> settings) {
    return new Tls(settings).context(prefix, false);
  }

  static SSLContext besidePublic(String prefix, Map<String, String> settings) {
    return new Tls(settings).context(prefix, true);
  }

  private SSLContext context(String prefix, boolean trustsPublic) {
    try {
      KeyStore trusted = trustStore();
      if (trusted != null && trustsPublic) {
        var usual = (X509TrustManager) trustManagers(null)[0];
        for (X509Certificate authority : usual.getAcceptedIssuers()) {
          trusted.setCertificateEntry("public-" + trusted.size(), authority);
        }
      }
      String protocol = get("protocol").orElse("TLSv1.3");
      SSLContext context =
          get("provider").isPresent()
              ? SSLContext.getInstance(protocol, get("provider").get())
              : SSLContext.getInstance(protocol);
      context.init(keyManagers(), trustManagers(trusted), null);
      return context;
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      String reason =
          e instanceof NoSuchFileException
              ? "there is no file " + e.getMessage()
              : BelfryException.describe(e);
      throw new BelfryException("cannot use the " + prefix + "ssl settings: " + reason, e);
    }
  }

  /** Null stands for the public authorities. */
  private TrustManager[] trustManagers(@Nullable KeyStore trusted) throws GeneralSecurityException {
    var factory =
        TrustManagerFactory.getInstance(
            get("trustmanager.algorithm").orElse(TrustManagerFactory.getDefaultAlgorithm()));
    factory.init(trusted);
    return factory.getTrustManagers();
  }

  private @Nullable KeyStore trustStore() throws GeneralSecurityException, IOException {
    Optional<String> pem = pem("truststore", "certificates");
    if (pem.isEmpty()) {
      return storeInFile("truststore");
    }
    KeyStore store = emptyStore();
    for (Certificate authority : Pem.certificates(pem.get())) {
      store.setCertificateEntry("own-" + store.size(), authority);
    }
    return store;
  }

  private KeyManager[] keyManagers() throws GeneralSecurityException, IOException {
    char[] password =
        get("key.password").or(() -> get("keystore.password")).orElse("").toCharArray();
    Optional<String> key = pem("keystore", "key");
    KeyStore store;
    if (key.isPresent()) {
      Certificate[] chain = Pem.certificates(get("keystore.certificate.chain").orElse(key.get()));
      store = emptyStore();
      store.setKeyEntry(
          "own",
          Pem.privateKey(key.get(), chain[0].getPublicKey().getAlgorithm(), password),
          password,
          chain);
    } else {
      store = storeInFile("keystore");
    }
    var factory =
        KeyManagerFactory.getInstance(
            get("keymanager.algorithm").orElse(KeyManagerFactory.getDefaultAlgorithm()));
    factory.init(store, password);
    return factory.getKeyManagers();
  }

  /** A store's PEM text, from the setting that holds it or else from a file of that type. */
  private Optional<String> pem(String store, String inline) throws IOException {
    Optional<String> text = get(store + "." + inline);
    Optional<String> file = get(store + ".location");
    if (text.isPresent() || file.isEmpty()) {
      return text;
    }
    boolean isPem =
        get(store + ".type")
            .map("PEM"::equalsIgnoreCase)
            .orElse(file.get().matches(".*\\.(pem|crt)"));
    return isPem ? Optional.of(Files.readString(Path.of(file.get()))) : Optional.empty();
  }

  private @Nullable KeyStore storeInFile(String name) throws GeneralSecurityException, IOException {
    Optional<String> file = get(name + ".location");
    if (file.isEmpty()) {
      return null;
    }
    KeyStore store = KeyStore.getInstance(get(name + ".type").orElse("JKS"));
    try (InputStream bytes = Files.newInputStream(Path.of(file.get()))) {
      store.load(bytes, get(name + ".password").map(String::toCharArray).orElse(null));
    }
    return store;
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    return store;
  }

  private Optional<String> get(String key) {
    return Optional.ofNullable(settings.get("ssl." + key)).filter(value -> !value.isEmpty());
  }
}

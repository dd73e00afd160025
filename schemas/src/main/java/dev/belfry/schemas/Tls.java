package dev.belfry.schemas;

import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.apache.hc.core5.ssl.SSLContextBuilder;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;

/** Reads {@code ssl.*} settings, by Kafka's names. */
final class Tls {
  private Tls() {}

  static SSLContext only(String prefix, Map<String, String> settings) {
    try (DefaultSslEngineFactory factory = configured(prefix, settings)) {
      return factory.sslContext();
    }
  }

  static SSLContext besidePublic(String prefix, Map<String, String> settings) {
    try (DefaultSslEngineFactory factory = configured(prefix, settings)) {
      KeyStore trusted = factory.truststore();
      if (trusted == null) {
        return factory.sslContext();
      }
      var usual = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      usual.init((KeyStore) null);
      for (X509Certificate authority :
          ((X509TrustManager) usual.getTrustManagers()[0]).getAcceptedIssuers()) {
        trusted.setCertificateEntry("public-" + trusted.size(), authority);
      }
      SSLContextBuilder context = SSLContextBuilder.create().loadTrustMaterial(trusted, null);
      if (factory.keystore() != null) {
        String password =
            settings.getOrDefault("ssl.key.password", settings.get("ssl.keystore.password"));
        context.loadKeyMaterial(
            factory.keystore(), password == null ? null : password.toCharArray());
      }
      return context.build();
    } catch (GeneralSecurityException e) {
      throw unusable(prefix, e);
    }
  }

  private static DefaultSslEngineFactory configured(String prefix, Map<String, String> settings) {
    Map<String, String> typed = new HashMap<>(settings);
    if (settings.getOrDefault("ssl.truststore.location", "").matches(".*\\.(pem|crt)")) {
      typed.putIfAbsent("ssl.truststore.type", "PEM");
    }
    try {
      var factory = new DefaultSslEngineFactory();
      factory.configure(new ConfigDef().withClientSslSupport().parse(typed));
      return factory;
    } catch (KafkaException e) {
      throw unusable(prefix, e);
    }
  }

  private static BelfryException unusable(String prefix, Exception cause) {
    return new BelfryException(
        "cannot use the " + prefix + "ssl settings: " + BelfryException.describe(cause), cause);
  }
}

package dev.belfry.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.AlgorithmParameters;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLServerSocket;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TlsTest {
  @TempDir static Path folder;
  private static Map<String, String> stores;
  private static String certificate;
  private static String key;
  private static String encryptedKey;

  @BeforeAll
  static void createKeys() throws Exception {
    var created = Certificate.create(folder);
    stores = new HashMap<>(created.trust(""));
    stores.putAll(created.settings("ssl.keystore."));
    char[] password = stores.get("ssl.keystore.password").toCharArray();
    KeyStore store = KeyStore.getInstance(created.store().toFile(), password);
    byte[] keyBytes = store.getKey("mykey", password).getEncoded();
    certificate = pem("CERTIFICATE", store.getCertificate("mykey").getEncoded());
    key = pem("PRIVATE KEY", keyBytes);

    String scheme = "PBEWithHmacSHA256AndAES_256";
    Cipher cipher = Cipher.getInstance(scheme);
    cipher.init(
        Cipher.ENCRYPT_MODE,
        SecretKeyFactory.getInstance(scheme).generateSecret(new PBEKeySpec("open".toCharArray())));
    var parameters = AlgorithmParameters.getInstance("PBES2");
    parameters.init(cipher.getParameters().getEncoded());
    encryptedKey =
        pem(
            "ENCRYPTED PRIVATE KEY",
            new EncryptedPrivateKeyInfo(parameters, cipher.doFinal(keyBytes)).getEncoded());
  }

  private static String pem(String label, byte[] bytes) {
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
        .formatted(label, Base64.getMimeEncoder().encodeToString(bytes), label);
  }

  private static String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  static Stream<Map<String, String>> forms() throws IOException {
    Map<String, String> untyped = new HashMap<>(stores);
    untyped.keySet().removeIf(name -> name.endsWith(".type"));
    return Stream.of(
        stores,
        untyped,
        Map.of(
            "ssl.truststore.location", file("ca.crt", certificate),
            "ssl.keystore.type", "PEM",
            "ssl.keystore.location", file("client", key + certificate)),
        Map.of(
            "ssl.truststore.certificates",
            certificate.replaceAll("\\s+", " "),
            "ssl.keystore.certificate.chain",
            certificate,
            "ssl.keystore.key",
            encryptedKey,
            "ssl.key.password",
            "open"));
  }

  @ParameterizedTest(name = "form {index}")
  @MethodSource("forms")
  void eachFormOfStoreReachesAServerThatAsksForACertificate(Map<String, String> settings)
      throws IOException {
    assertThat(greeting(Tls.only("", settings))).isEqualTo(7);
    assertThat(greeting(Tls.besidePublic("", settings))).isEqualTo(7);
  }

  @Test
  void aServerIsNotTrustedWithoutItsAuthority() {
    Map<String, String> settings = new HashMap<>(stores);
    settings.keySet().removeIf(name -> name.contains("truststore"));
    assertThatThrownBy(() -> greeting(Tls.besidePublic("", settings)))
        .isInstanceOf(SSLHandshakeException.class);
  }

  @Test
  void whatCannotBeReadIsNamed() {
    Map.of(
            "there is no file absent.pem", Map.of("ssl.truststore.location", "absent.pem"),
            "no BEGIN CERTIFICATE", Map.of("ssl.truststore.certificates", key),
            "openssl pkcs8", Map.of("ssl.keystore.key", certificate),
            "ssl.key.password", Map.of("ssl.keystore.key", encryptedKey + certificate))
        .forEach(
            (words, settings) ->
                assertThatThrownBy(() -> Tls.only("http.", settings))
                    .hasMessageContainingAll("cannot use the http.ssl settings", words));
  }

  private static int greeting(SSLContext client) throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (var server =
        (SSLServerSocket)
            Tls.only("", stores).getServerSocketFactory().createServerSocket(0, 1, loopback)) {
      server.setNeedClientAuth(true);
      var unused =
          CompletableFuture.runAsync(
              () -> {
                try (var accepted = server.accept()) {
                  accepted.getOutputStream().write(7);
                } catch (IOException e) {
                  // The client sees that too.
                }
              });
      try (var socket = client.getSocketFactory().createSocket(loopback, server.getLocalPort())) {
        return socket.getInputStream().read();
      }
    }
  }
}

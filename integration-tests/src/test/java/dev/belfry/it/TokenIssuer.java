package dev.belfry.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.belfry.schemas.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** An OAuth server on loopback, which gives anyone a signed token for one user. */
final class TokenIssuer implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 10);

  TokenIssuer(String user) throws IOException, GeneralSecurityException {
    KeyPair keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
    var key = (RSAPublicKey) keys.getPublic();
    serve(
        "/keys",
        Map.of(
            "keys",
            List.of(
                Map.of(
                    "kty",
                    "RSA",
                    "kid",
                    "only",
                    "n",
                    encode(key.getModulus().toByteArray()),
                    "e",
                    encode(key.getPublicExponent().toByteArray())))));
    long now = Instant.now().getEpochSecond();
    String claims =
        encode(bytesOf(Map.of("alg", "RS256", "kid", "only")))
            + "."
            + encode(bytesOf(Map.of("sub", user, "iat", now, "exp", now + 3600)));
    Signature signature = Signature.getInstance("SHA256withRSA");
    signature.initSign(keys.getPrivate());
    signature.update(claims.getBytes(UTF_8));
    serve("/token", Map.of("access_token", claims + "." + encode(signature.sign())));
    server.start();
  }

  String url(String path) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + path;
  }

  private void serve(String path, Map<String, Object> answer) {
    server.createContext(
        path,
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(bytesOf(answer));
          }
        });
  }

  private static byte[] bytesOf(Map<String, Object> json) {
    return Json.write(json).getBytes(UTF_8);
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

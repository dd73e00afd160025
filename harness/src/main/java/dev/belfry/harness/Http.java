package dev.belfry.harness;

import dev.belfry.schemas.ClientConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.errors.InterruptException;

/** Requests to one server on loopback. Redirects are not followed. */
public record Http(String root, Map<String, String> headers) {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public static Http port(int port) {
    return new Http("http://127.0.0.1:" + port, Map.of());
  }

  /** The installation's console, with the token that a setting holds. */
  public static Http console(Installation installation, String tokenKey) {
    ClientConfig settings = installation.cluster().config();
    return new Http(
        settings.require("console.url"),
        Map.of("Authorization", "Bearer " + settings.require(tokenKey)));
  }

  public Http with(String header, String value) {
    Map<String, String> all = new HashMap<>(headers);
    all.put(header, value);
    return new Http(root, all);
  }

  public HttpResponse<String> get(String path) {
    return send("GET", path, "");
  }

  public HttpResponse<String> send(String method, String path, String body) {
    var request =
        HttpRequest.newBuilder(URI.create(root + path))
            .timeout(Program.TIMEOUT)
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    headers.forEach(request::header);
    try {
      return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}

package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.belfry.client.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Against a server that refuses by an address's name: gone for good, and busy until it is mended.
 */
class MailDeliveryTest {
  @TempDir Path folder;
  private final List<String> delivered = new CopyOnWriteArrayList<>();
  private final List<String> signIns = new CopyOnWriteArrayList<>();
  private final Set<String> mended = ConcurrentHashMap.newKeySet();
  private ServerSocket server;
  private Actions actions;

  @BeforeEach
  void serve() throws IOException {
    server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
    var unused = Threads.start("smtp", this::accept);
    actions = new Actions(folder);
    actions.config.putAll(
        Map.of(
            "smtp.host",
            "127.0.0.1",
            "smtp.port",
            "" + server.getLocalPort(),
            "smtp.from",
            "belfry@example.com"));
  }

  @AfterEach
  void stop() throws IOException {
    server.close();
  }

  private ActionResult send(String to) {
    ActionResult result = actions.run("email: {to: " + to + ", subject: s, html: h}");
    actions.progress = result.retry().progress();
    return result;
  }

  @Test
  void eachGetsItOnceAndTheErrorNamesTheOthers() {
    String to = "[ops@example.com, gone@example.com, busy@example.com]";

    assertThat(send(to))
        .satisfies(
            result ->
                assertThat(result.error())
                    .contains("gone@example.com: 550", "busy@example.com: 450")
                    .doesNotContain("ops"),
            result -> assertThat(result.retry().isFutile()).isFalse());
    mended.add("busy");
    assertThat(send(to))
        .satisfies(
            result ->
                assertThat(result.error()).contains("gone@example.com").doesNotContain("busy"),
            result -> assertThat(result.retry().isFutile()).isTrue());
    mended.add("gone");
    assertThat(send(to).error()).isNull();
    assertThat(delivered)
        .containsExactly("ops@example.com", "busy@example.com", "gone@example.com");
  }

  @Test
  void recipientsMayBeAListValueAndInternationalAndOneMayBeNonsense() {
    actions.with(List.of("a@bücher.example", "no address", "b@example.com"));

    assertThat(send("'{{ params.v }}'"))
        .matches(result -> result.retry().isFutile() && result.error().contains("address"));
    assertThat(delivered).containsExactly("a@xn--bcher-kva.example", "b@example.com");
    assertThat(send("gone@example.com").retry().isFutile()).isTrue();
  }

  @Test
  void itSignsInWithATokenForItsClientCredentials() throws IOException {
    HttpServer issuer =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    issuer.createContext(
        "/",
        exchange -> {
          String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          exchange.sendResponseHeaders(200, 0);
          exchange
              .getResponseBody()
              .write(
                  (form.equals("grant_type=client_credentials&client_id=app&client_secret=s%26cret")
                          ? "{\"access_token\": \"T1\", \"expires_in\": 3600}"
                          : "{\"error\": \"invalid_client\"}")
                      .getBytes(UTF_8));
          exchange.close();
        });
    issuer.start();
    try {
      actions.config.putAll(
          Map.of(
              "smtp.user",
              "bot@example.com",
              "smtp.oauth.client.id",
              "app",
              "smtp.oauth.client.secret",
              "wrong",
              "smtp.oauth.token.url",
              "http://127.0.0.1:" + issuer.getAddress().getPort() + "/token"));
      assertThat(send("ops@example.com").error()).contains("invalid_client");
      actions.config.put("smtp.oauth.client.secret", "s&cret");

      assertThat(send("ops@example.com").error()).isNull();
      assertThat(signIns).containsExactly("user=bot@example.com\1auth=Bearer T1\1\1");
    } finally {
      issuer.stop(0);
    }
  }

  private void accept() {
    while (!server.isClosed()) {
      try (Socket client = server.accept()) {
        converse(
            new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8)),
            new PrintStream(client.getOutputStream(), true, UTF_8));
      } catch (IOException e) {
        // The test has ended.
      }
    }
  }

  private void converse(BufferedReader in, PrintStream out) throws IOException {
    List<String> accepted = new ArrayList<>();
    out.print("220 ready\r\n");
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String reply = line.startsWith("EHLO") ? "250-hello\r\n250 AUTH XOAUTH2" : "250 ok";
      if (line.startsWith("AUTH XOAUTH2 ")) {
        signIns.add(new String(Base64.getDecoder().decode(line.substring(13)), UTF_8));
        reply = "235 welcome";
      } else if (line.startsWith("RCPT")) {
        String name = StringUtils.substringBetween(line, "<", "@");
        reply =
            mended.contains(name)
                ? reply
                : Map.of("gone", "550 no such user", "busy", "450 later").getOrDefault(name, reply);
        if (reply.startsWith("250")) {
          accepted.add(StringUtils.substringBetween(line, "<", ">"));
        }
      } else if (line.equals("DATA")) {
        out.print("354 go on\r\n");
        in.lines().takeWhile(text -> !text.equals(".")).forEach(text -> {});
        delivered.addAll(accepted);
      }
      out.print(reply + "\r\n");
    }
  }
}

package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.belfry.client.Threads;
import dev.belfry.schemas.Certificate;
import dev.belfry.schemas.Json;
import jakarta.mail.Multipart;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmailActionTest {
  private static final String MISS =
      """
      {"type": "SlaMissed", "dag_id": "sales", "kind": "run", "run_id": "<r>", "timezone": "Europe/Berlin", "logical_date": "2026-01-31T01:00:00Z", "due_at": "2026-01-31T01:45:00Z",
       "occurred_at": "2026-01-31T01:50:00Z", "limit_ms": 2700000, "dagrun_state": "running", "waiting_on": ["load"], "url": "http://console/run"}""";

  @TempDir Path folder;
  private final GreenMail server =
      new GreenMail(new ServerSetup(0, "127.0.0.1", "smtp").dynamicPort());
  private Actions actions;

  @BeforeEach
  void serve() {
    server.start();
    server.setUser("belfry", "mail-password");
    actions = new Actions(folder);
    actions.config.putAll(
        Map.of(
            "smtp.host",
            "127.0.0.1",
            "smtp.port",
            Integer.toString(server.getSmtp().getPort()),
            "smtp.from",
            "belfry@example.com",
            "smtp.user",
            "belfry",
            "smtp.password",
            "mail-password"));
    actions.values.put("event", Json.readObject(MISS));
  }

  @AfterEach
  void stop() {
    server.stop();
  }

  private String part(int index) throws Exception {
    return ((Multipart) server.getReceivedMessages()[0].getContent())
        .getBodyPart(index)
        .getContent()
        .toString();
  }

  @Test
  void theDefaultMailSaysWhatIsLateByHowMuchAgainstWhatAndWhy() throws Exception {
    assertThat(
            actions.run("email: {to: 'a@example.com; b@example.com', cc: c@example.com}").error())
        .isNull();
    assertThat(server.getReceivedMessages()).hasSize(3);
    assertThat(server.getReceivedMessages()[0].getSubject())
        .isEqualTo("[Belfry] sales: run missed its SLA");
    assertThat(part(0))
        .contains(
            "Due at 2026-01-31 02:45:00 CET, 45m after it started; now 5m late; held up by load.",
            "Europe/Berlin",
            "http://console/run");
    assertThat(part(1)).contains("&lt;r&gt;", "<a href=\"http://console/run\">");
  }

  @Test
  void aValueStaysTextInTheSubjectTheBodyAndTheRecipients() throws Exception {
    actions
        .with("<b>é</b>\r\nBcc: x@example.com")
        .run(
            "email: {to: a@example.com, subject: 'on {{ params.v }}', html: '<p>{{ params.v }}</p>'}");
    assertThat(actions.with("a@example.com, x@example.com").run("email: '{{ params.v }}'").error())
        .contains("not one mail address");
    assertThat(server.getReceivedMessages()).hasSize(1);
    assertThat(server.getReceivedMessages()[0].getSubject())
        .isEqualTo("on <b>é</b> Bcc: x@example.com");
    assertThat(part(1)).startsWith("<p>&lt;b&gt;é&lt;/b&gt;");
  }

  @Test
  void aWrongPasswordOrAServerWithoutStartTlsFails() {
    actions.config.put("smtp.password", "not-the-password");
    assertThat(actions.run("email: a@example.com").error()).contains("cannot send mail", "535");
    actions.config.put("smtp.security", "STARTTLS");
    assertThat(actions.run("email: a@example.com").error()).contains("STARTTLS is required");
    assertThat(server.getReceivedMessages()).isEmpty();
  }

  @Test
  void mailGoesThroughStartTlsOnlyToAServerThatIsTrusted() throws Exception {
    Certificate certificate = Certificate.create(folder);
    try (var front = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      actions.config.putAll(
          Map.of("smtp.security", "starttls", "smtp.port", Integer.toString(front.getLocalPort())));
      var untrusted = Threads.start("front", () -> upgradeAndRelay(front, certificate));
      assertThat(actions.run("email: a@example.com").error()).contains("certification path");
      Threads.awaitEnd(untrusted, Duration.ofSeconds(10));
      actions.config.putAll(certificate.trust("smtp."));
      var unused = Threads.start("front", () -> upgradeAndRelay(front, certificate));
      assertThat(actions.run("email: a@example.com").error()).isNull();
    }
    assertThat(server.getReceivedMessages()).hasSize(1);
  }

  /** GreenMail has no STARTTLS, so this speaks that much and passes the rest on. */
  private void upgradeAndRelay(ServerSocket front, Certificate certificate) {
    try (Socket plain = front.accept();
        Socket back = new Socket(InetAddress.getLoopbackAddress(), server.getSmtp().getPort())) {
      var commands = new BufferedReader(new InputStreamReader(plain.getInputStream(), UTF_8));
      plain
          .getOutputStream()
          .write(
              (new BufferedReader(new InputStreamReader(back.getInputStream(), UTF_8)).readLine()
                      + "\r\n")
                  .getBytes(UTF_8));
      for (String reply : List.of("250-front\r\n250 STARTTLS\r\n", "220 go on\r\n")) {
        assertThat(commands.readLine()).matches("EHLO .*|STARTTLS");
        plain.getOutputStream().write(reply.getBytes(UTF_8));
      }
      var secure =
          (SSLSocket)
              certificate.serverContext().getSocketFactory().createSocket(plain, null, true);
      secure.startHandshake();
      var unused = CompletableFuture.runAsync(() -> relay(back, secure));
      relay(secure, back);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void relay(Socket from, Socket to) {
    try {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

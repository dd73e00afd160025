package dev.belfry.it.mishaps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.harness.Http;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;

/** A role whose readiness a test can ask. */
record Monitored(Program program, Http monitor) {
  static Monitored start(Installation belfry, Object... words) {
    int port = Installation.freePort();
    belfry.environment.put("BELFRY_MONITOR_PORT", "" + port);
    Program program = belfry.start(words);
    belfry.environment.remove("BELFRY_MONITOR_PORT");
    return new Monitored(program, Http.port(port));
  }

  void awaitReady() {
    awaitAnswer(200, "ready");
  }

  void awaitUnready(String reason) {
    awaitAnswer(503, reason);
  }

  private void awaitAnswer(int status, String text) {
    await()
        .ignoreException(UncheckedIOException.class)
        .atMost(Program.TIMEOUT)
        .untilAsserted(
            () -> {
              HttpResponse<String> answer = monitor.get("/readyz");
              assertThat(answer.statusCode() + " " + answer.body())
                  .as(program::err)
                  .startsWith("" + status)
                  .contains(text);
            });
  }
}

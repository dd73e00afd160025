package dev.belfry.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jsoup.Connection;
import org.junit.jupiter.api.Test;

class FloodTest extends SimulatedSite {
  private static final List<String> PATHS =
      List.of(
          "/",
          "/attention/blocked",
          "/dags",
          "/runs",
          "/runs?state=queued",
          "/events",
          "/workers",
          "/dags/queued",
          "/dags/queued/graph",
          "/dags/queued/durations",
          "/dags/queued/calendar",
          "/dags/queued/runs/r199",
          "/dags/pooled",
          "/dags/pooled/runs/r199",
          "/dags/pooled/runs/r199/tasks/a",
          "/api/v1/health",
          "/api/v1/attention",
          "/api/v1/attention/blocked",
          "/api/v1/dags",
          "/api/v1/runs",
          "/api/v1/events",
          "/api/v1/pools",
          "/api/v1/queues",
          "/api/v1/dags/queued",
          "/api/v1/dags/queued/runs",
          "/api/v1/dags/queued/waits",
          "/api/v1/dags/queued/runs/r199/waits",
          "/api/v1/dags/pooled/runs/r199/waits");

  @Test
  void noAnswerGrowsWithTheNumberOfRunsThatWait() throws Exception {
    start("2026-03-02T12:00:00Z", "dags: [{dag_id: other, tasks: {a: {noop: true}}}]");
    String task = "tasks: {a: {shell: 'true', pool: unset}}";
    publish("queued", "{dag_id: queued, max_active_runs: 1, " + task + "}", null);
    publish("pooled", "{dag_id: pooled, max_active_runs: 1000, " + task + "}", null);
    trigger(0, 200);
    Map<String, Integer> before = sizes();
    trigger(200, 1000);

    assertThat(model.database.count("select 1 from runs where state = 'queued'")).isEqualTo(999);
    assertThat(model.database.count("select 1 from statuses where blocked")).isEqualTo(1001);
    sizes()
        .forEach(
            (path, size) -> assertThat(size).as(path).isLessThan(before.get(path) * 5 / 4 + 100));
  }

  private void trigger(int from, int to) {
    for (int number = from; number < to; number++) {
      for (String dagId : List.of("queued", "pooled")) {
        Command command = CommandClient.command(CommandKind.TRIGGER, dagId);
        command.setRunId("r" + number);
        engine.goOn(model.now, dagId, command);
      }
    }
    pass(Duration.ofSeconds(5));
  }

  private Map<String, Integer> sizes() throws IOException {
    Map<String, Integer> sizes = new LinkedHashMap<>();
    for (String path : PATHS) {
      Connection request =
          path.startsWith("/api")
              ? stranger().newRequest(url(path)).header("Authorization", "Bearer " + TOKEN)
              : person.newRequest(url(path));
      Connection.Response response = request.execute();
      assertThat(response.statusCode()).as(path).isEqualTo(200);
      sizes.put(path, response.bodyAsBytes().length);
    }
    return sizes;
  }
}

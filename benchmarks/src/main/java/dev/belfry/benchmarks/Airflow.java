package dev.belfry.benchmarks;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.harness.Http;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.schemas.Json;
import dev.belfry.text.Resources;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Airflow 3 with LocalExecutor on PostgreSQL: its API server, scheduler and DAG processor. */
final class Airflow implements Contender {
  private static final Map<String, String> TUNING =
      Map.of(
          "TUNED",
          "1",
          "AIRFLOW__SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME",
          "0.05",
          "AIRFLOW__CORE__PARALLELISM",
          "16",
          "AIRFLOW__WORKERS__MIN_HEARTBEAT_INTERVAL",
          "1",
          "AIRFLOW__LOGGING__LOGGING_LEVEL",
          "WARNING",
          "AIRFLOW__DATABASE__SQL_ALCHEMY_POOL_PRE_PING",
          "False",
          "AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL",
          "300",
          "AIRFLOW__CORE__MAX_NUM_RENDERED_TI_FIELDS_PER_TASK",
          "0",
          "AIRFLOW__CORE__LAZY_LOAD_PLUGINS",
          "False");

  private final Postgres postgres;
  private final List<Program> programs;
  private final Http api;

  Airflow(Installation installation, boolean tuned) {
    installation.other("airflow", "--help").succeeded();
    postgres = new Postgres(installation);
    int port = Installation.freePort();
    Http server = Http.port(port);
    installation.environment.putAll(
        Map.of(
            "AIRFLOW_HOME",
            installation.folder.toString(),
            "SHAPE",
            WIDE_DAGS + " " + WIDTH + " " + LENGTH + " " + SLOT_SECONDS,
            "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN",
            "postgresql+psycopg2://bench:"
                + postgres.password
                + "@127.0.0.1:"
                + postgres.port
                + "/postgres",
            "AIRFLOW__CORE__LOAD_EXAMPLES",
            "False",
            "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS",
            "bench:admin",
            "AIRFLOW__CORE__EXECUTION_API_SERVER_URL",
            server.root() + "/execution/",
            "AIRFLOW__API_AUTH__JWT_SECRET",
            (UUID.randomUUID() + "" + UUID.randomUUID())));
    installation.write(
        "simple_auth_manager_passwords.json.generated",
        Json.write(Map.of("bench", postgres.password)));
    installation.write("dags/work.py", Resources.text(Airflow.class, "airflow_dags.py"));
    if (tuned) {
      installation.environment.putAll(TUNING);
      installation.write(
          "plugins/preload.py", "import airflow.providers.standard.operators.bash\n");
    }
    installation.other("airflow", "db", "migrate").succeeded();
    programs =
        List.of(
            installation.other("airflow", "api-server", "--host", "127.0.0.1", "--port", port),
            installation.other("airflow", "scheduler", "--skip-serve-logs"),
            installation.other("airflow", "dag-processor"));

    Http json = server.with("Content-Type", "application/json");
    String login = Json.write(Map.of("username", "bench", "password", postgres.password));
    await()
        .atMost(Program.TIMEOUT)
        .ignoreExceptions()
        .until(() -> json.send("POST", "/auth/token", login).statusCode() == 201);
    api =
        json.with(
            "Authorization",
            "Bearer "
                + Json.readObject(json.send("POST", "/auth/token", login).body())
                    .get("access_token"));
    eventually(
        () ->
            assertThat(api.get("/api/v2/dags").body())
                .contains("\"total_entries\":" + (WIDE_DAGS + 2)));
  }

  @Override
  public void trigger(List<String> dags, int times) {
    for (int round = 0; round < times; round++) {
      dags.forEach(dag -> call("POST", dag + "/dagRuns", "{\"logical_date\": null}"));
    }
  }

  @Override
  public void setSlotPaused(boolean paused) {
    call("PATCH", "slot", "{\"is_paused\": " + paused + "}");
  }

  private void call(String method, String path, String body) {
    HttpResponse<String> answer = api.send(method, "/api/v2/dags/" + path, body);
    assertThat(answer.statusCode()).as(answer::body).isEqualTo(200);
  }

  @Override
  public List<Long> processes() {
    return Stream.concat(programs.stream(), Stream.of(postgres.server)).map(Program::pid).toList();
  }

  @Override
  public void close() {
    programs.stream()
        .flatMap(program -> ProcessHandle.of(program.pid()).stream())
        .flatMap(root -> Stream.concat(Stream.of(root), root.descendants()))
        .toList()
        .forEach(ProcessHandle::destroyForcibly);
    postgres.close();
  }
}

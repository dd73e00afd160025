package dev.belfry.it;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.events.CallbackFinished;
import dev.belfry.events.CallbackOutcome;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.harness.Http;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What actions need of the roles between them: a key, a log's end, and what each attempt ran. */
class ActionsIT {
  private static final String SECRET = "hunter2-etl";

  @TempDir static Path folder;
  private static Installation belfry;
  private static Program up;

  @BeforeAll
  static void start() {
    belfry = new Installation(folder);
    belfry.environment.put("BELFRY_SECRET_DB", SECRET);
    up = belfry.up("--quiet");
  }

  @AfterAll
  static void stop() {
    belfry.close();
  }

  @Test
  void aSealedOutputOutlivesARestartAndReachesTasksAndCallbacksButNoEventOrPage() {
    belfry.publish(
        "sealed",
        """
        tasks:
          write: {shell: 'output path /data/{{ secrets.DB }}/out.csv'}
          read:
            upstream: write
            retries: 100
            retry_delay: 1s
            shell: 'echo reading {{ outputs.write.path }} {{ ds }}; test -f restarted; echo {{ outputs.write.path }} >> got'
        on_success_callback: {shell: 'echo {{ outputs.write.path }} >> got'}
        """);
    belfry.trigger("sealed", "r");
    eventually(
        () ->
            assertThat(belfry.events("sealed", TaskStateChanged.class))
                .anyMatch(
                    task ->
                        String.valueOf(task.getLogTail()).startsWith("reading /data/***/out.csv")));
    up.terminate();
    belfry.write("restarted", "");
    up = belfry.up("--quiet");
    belfry.awaitLines("got", 2);

    assertThat(belfry.lines("got")).containsOnly("/data/" + SECRET + "/out.csv");
    assertThat(belfry.run("events", "--json") + belfry.run("logs", "sealed"))
        .doesNotContain(SECRET);
    assertThat(belfry.run("logs", "sealed", "r", "read", "--action", "--attempt", 1))
        .contains("echo reading *** 20");
    for (String path :
        List.of("/dags/sealed/runs/r/tasks/read", "/api/v1/dags/sealed/runs/r/tasks/read/action")) {
      eventually(
          () ->
              assertThat(Http.console(belfry, "console.token").get(path).body())
                  .contains("echo reading *** 20")
                  .doesNotContain(SECRET));
    }
  }

  @Test
  void aCallbackThatWouldFillTheMemoryIsADeadLetterAtOnce() {
    belfry.publish(
        "greedy",
        """
        tasks: {size: {shell: output n 2000000000}}
        on_success_callback: {shell: "echo {{ 'x' | center(outputs.size.n | int) }}"}
        """);
    belfry.trigger("greedy", "r");

    eventually(
        () ->
            assertThat(belfry.events("greedy", CallbackFinished.class))
                .singleElement()
                .matches(
                    event ->
                        event.getOutcome() == CallbackOutcome.DEAD
                            && event.getError().contains("limit")));
  }
}

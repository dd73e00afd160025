package dev.belfry.it;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.commands.CommandKind;
import dev.belfry.events.CallbackFinished;
import dev.belfry.events.DagChanged;
import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.SkipCause;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginsIT {
  @TempDir static Path folder;
  private static Installation belfry;
  private static Program up;

  @BeforeAll
  static void start() throws IOException {
    belfry = new Installation(folder);
    Path example = Installation.PROJECT.resolve("examples/plugin/src/main");
    belfry.buildPlugin("example.jar", example.resolve("java"), example.resolve("resources"));
    belfry.write(
        "unruly/java/Unruly.java",
        """
        import java.nio.file.*;
        import java.time.ZonedDateTime;
        import java.util.*;
        public class Unruly implements dev.belfry.plugin.Timetable, dev.belfry.plugin.Listener {
          private Object fault;
          public void configure(Map config) { fault = config.get("fault"); }
          public Optional<ZonedDateTime> nextSlot(ZonedDateTime after) {
            boolean broken = Files.exists(Path.of("broken"));
            if (broken && fault.equals("throws")) throw new IllegalStateException("no calendar today");
            while (broken && fault.equals("hangs") && Files.exists(Path.of("broken"))) Thread.yield();
            return Optional.of(broken ? after : after.withNano(0).plusSeconds(1));
          }
          public void onDagRunSuccess(dev.belfry.events.DagRunStateChanged run) throws Exception {
            if (run.getDagId().equals("sore") && !Files.exists(Path.of("healed"))) Class.forName("com.fasterxml.jackson.databind.ObjectMapper");
            Files.writeString(Path.of("heard"), run.getDagId() + " " + run.getRunId() + "\\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            Thread.currentThread().interrupt();
          }
        }
        """);
    List.of("Timetable", "Listener")
        .forEach(
            kind ->
                belfry.write(
                    "unruly/resources/META-INF/services/dev.belfry.plugin." + kind, "Unruly"));
    belfry.buildPlugin(
        "unruly.jar", folder.resolve("unruly/java"), folder.resolve("unruly/resources"));
    belfry.write(
        "belfry-data/client.properties",
        """
        topic.partitions=1
        listener.pager.events=DagRunStateChanged:failed
        listener.pager.action={shell: "echo {{ dag_id }} {{ reason }} >> paged"}
        """);
    up = belfry.up("--quiet");
  }

  @AfterAll
  static void stop() {
    belfry.close();
  }

  @Test
  void theExamplesActionAndTimetableWork() {
    Path file =
        belfry.write(
            "sum.yaml",
            """
        dag_id: sum
        schedule: {plugin: payday, grace: 1h}
        tasks:
          a: {plugin: {name: checksum, config: {file: "{{ 'empty' }}"}}}
          b: {shell: "echo {{ outputs.a.sha256 }}", upstream: a}
        """);
    belfry.write("empty", "");
    assertThat(belfry.run("next", file, "--after", "2026-01-01", "-n", 1))
        .contains("Fri 2026-01-23 12:00:00 +00:00  2026-01-23 13:00:00  2025-12-19 12:00:00");
    belfry.run("publish", file);
    belfry.run("trigger", "sum", "--wait");
    eventually(
        () ->
            assertThat(belfry.run("logs", "sum"))
                .contains("reading empty for", "e3b0c44298fc1c149afbf4c8996fb924"));
  }

  @Test
  void aReplayGivesAListenerWhatTheLiveOneSawAndRunsNoCallback() {
    belfry.publish(
        "story",
        "sla: 100ms\non_failure_callback: {shell: 'echo >> called'}\ntasks: {a: {shell: 'sleep 0.3; [ {{ run_id }} != r3 ]'}}");
    belfry.send(CommandKind.TRIGGER, "story", "r", 8);
    Supplier<List<String>> live =
        () ->
            belfry.lines("journal.txt").stream().filter(line -> line.startsWith("story")).toList();
    eventually(() -> assertThat(live.get()).hasSize(16).contains("story r3 failed at [a]"));
    eventually(() -> assertThat(belfry.lines("paged")).containsExactly("story failure"));
    belfry.environment.put("BELFRY_LISTENER_JOURNAL_CONFIG_FILE", "replayed.txt");
    belfry.run("replay", "--listener", "journal", "--dag", "story");
    assertThat(belfry.lines("replayed.txt")).containsExactlyInAnyOrderElementsOf(live.get());
    assertThat(belfry.lines("called")).hasSize(1);
  }

  @Test
  void aListenerThatThrowsIsRetriedAndReportedAndHoldsUpOnlyThatDag() {
    List.of("sore", "well")
        .forEach(dag -> belfry.publish(dag, "max_active_runs: 1\ntasks: {a: {noop: true}}"));
    belfry.send(CommandKind.TRIGGER, "sore", "r", 2);
    // It fails because a plugin cannot see Belfry's own libraries.
    eventually(
        () ->
            assertThat(belfry.events("sore", CallbackFinished.class))
                .anyMatch(
                    report ->
                        report.getCallback().equals("listener:unruly")
                            && report.getAttempt() == 2));
    assertThat(up.err()).contains("The listener unruly failed", "ClassNotFoundException");
    belfry.trigger("well", "r");
    eventually(
        () ->
            assertThat(belfry.lines("heard"))
                .contains("well r")
                .doesNotContain("sore r0", "sore r1"));
    assertThat(belfry.lines("journal.txt")).contains("sore r0 succeeded");
    belfry.write("healed", "");
    eventually(
        () ->
            assertThat(belfry.lines("heard"))
                .filteredOn(line -> line.startsWith("sore"))
                .containsExactly("sore r0", "sore r1"));
  }

  @Test
  void aTimetableThatThrowsHangsOrStandsStillStopsOnlyItsOwnDag() throws IOException {
    Map<String, String> reasons =
        Map.of(
            "throws", "no calendar today", "hangs", "did not answer", "stalls", "does not advance");
    reasons
        .keySet()
        .forEach(
            dag ->
                belfry.publish(
                    dag,
                    "schedule: {plugin: unruly, config: {fault: "
                        + dag
                        + "}}\ntasks: {a: {noop: true}}"));
    Path broken = belfry.write("broken", "");
    reasons.forEach(
        (dag, reason) ->
            eventually(
                () ->
                    assertThat(belfry.events(dag, DagChanged.class))
                        .anyMatch(
                            change ->
                                change.getPaused() && change.getErrors().get(0).contains(reason))));
    assertThat(belfry.run("why", "throws"))
        .contains("the scheduler paused it", "belfry resume throws");
    belfry.publish("neighbour", "tasks: {a: {noop: true}}");
    belfry.run("trigger", "neighbour", "--wait");
    Files.delete(broken);
    belfry.run("resume", "throws");
    eventually(
        () ->
            assertThat(belfry.events("throws", IntervalsSkipped.class))
                .anyMatch(skip -> skip.getCause() == SkipCause.PAUSED));

    belfry.run("delete", "throws");
  }
}

package dev.belfry.it.mishaps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.events.RunState;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.schemas.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DisksIT {
  @TempDir Path folder;
  @AutoClose private Installation belfry;

  @BeforeEach
  void prepare() {
    belfry = new Installation(folder);
  }

  @Test
  void aFullDiskEndsUpWithAMessageAndLosesNothing() throws IOException {
    var mishaps = new Mishaps(belfry, "belfry-data");
    Program up = mishaps.start(() -> belfry.up("--quiet"));
    belfry.publish("d", "schedule: {every: 1s}\ncatchup: true\ntasks: {a: {noop: true}}");
    belfry.trigger("d", "before");

    mishaps.fillDisk(true);
    assertThat(up.status()).isEqualTo(1);
    assertThat(up.err()).contains("belfry-data", "No space left").doesNotContain("\tat ");
    Program again = mishaps.start(() -> belfry.start("up", "--port", 0));
    assertThat(again.status()).isEqualTo(1);
    assertThat(again.err()).contains("space").doesNotContain("\tat ");

    belfry.up("--quiet");
    belfry.trigger("d", "after");
    belfry.awaitRun("d", "after", RunState.SUCCESS);
    List<Event> events = belfry.events("d");
    assertThat(events)
        .extracting(Event::sequence)
        .containsExactlyElementsOf(LongStream.rangeClosed(1, events.size()).boxed().toList());
    belfry.awaitRun("d", "before", RunState.SUCCESS);
  }

  @Test
  void aFullTemporaryFolderIsNamed() throws IOException {
    belfry.connect(
        Map.of(
            "bootstrap.servers",
            "127.0.0.1:" + Installation.freePort(),
            "schema.registry.url",
            "http://127.0.0.1:" + Installation.freePort()));
    belfry.environment.put("TMPDIR", Files.createDirectory(folder.resolve("tmp")).toString());
    var mishaps = new Mishaps(belfry, "tmp");
    mishaps.fillDisk(true);
    Program scheduler = mishaps.start(() -> belfry.start("scheduler"));

    assertThat(scheduler.status()).isEqualTo(1);
    assertThat(scheduler.err()).contains("No space left", "TMPDIR");
  }

  @Test
  void aDamagedCopyOfTheStateIsRebuilt() throws IOException {
    Program up = belfry.up("--quiet");
    belfry.publish("d", "tasks: {a: {noop: true}}");
    assertThat(up.terminate()).isZero();
    try (Stream<Path> files = Files.walk(folder.resolve("belfry-data/state"))) {
      List<Path> manifests =
          files.filter(file -> file.getFileName().toString().startsWith("MANIFEST")).toList();
      assertThat(manifests).isNotEmpty();
      for (Path manifest : manifests) {
        Files.writeString(manifest, "damaged".repeat(100));
      }
    }

    belfry.up("--quiet");
    belfry.trigger("d", "r");
    belfry.awaitRun("d", "r", RunState.SUCCESS);
  }
}

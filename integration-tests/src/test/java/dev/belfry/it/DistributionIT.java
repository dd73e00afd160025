package dev.belfry.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belfry.harness.Containers;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DistributionIT {
  @TempDir Path folder;

  @Test
  void theUnpackedArchiveRunsTheReadmesExampleOutsideTheCheckout() {
    Path archive = Installation.DISTRIBUTION.getParent().resolveSibling("belfry.tar.gz");
    assumeTrue(
        Files.exists(archive) || System.getenv("CI") != null, "a quick build makes no archive");
    try (var belfry = new Installation(folder)) {
      belfry.other("tar", "-xzf", archive, "--strip-components=1").succeeded();

      Program up =
          belfry
              .other("bin/belfry", "up", "--dags", "examples", "--port", 0)
              .printed("/login?token=")
              .printed("run missed its SLA")
              .printed("ALERT slow_backup is late");

      assertThat(
              belfry
                  .other(
                      "bash",
                      "-c",
                      "source <(bin/belfry completion); COMP_WORDS=(belfry back); COMP_CWORD=1; COMP_LINE='belfry back'; _complete_belfry; echo ${COMPREPLY[@]}")
                  .succeeded())
          .isEqualTo("backfill\n");
      assertThat(up.terminate()).isZero();
    }
  }

  @Test
  void aStartRemovesTheTemporaryFilesOfProcessesThatHaveEnded() throws IOException {
    File temporary = Files.createDirectory(folder.resolve("temporary files")).toFile();
    try (var belfry = new Installation(folder)) {
      belfry.environment.put("TMPDIR", temporary.toString());
      belfry.up("--quiet");
      File living = temporary.listFiles()[0];
      assertThat(living.list()).anyMatch(name -> name.contains("rocksdb"));

      belfry.role("task-worker").close();
      List<File> before = List.of(temporary.listFiles());
      belfry.role("task-worker");

      assertThat(before).hasSize(2).filteredOn(File::exists).containsExactly(living);
      assertThat(temporary.list()).hasSize(2);
    }
  }

  @Test
  void optionsForTheJvmLeaveTheHeapAtHalfOfTheMemoryUnlessTheySetIt() {
    try (var belfry = new Installation(folder)) {
      belfry.environment.put("BELFRY_JAVA_OPTS", "-XX:MaxRAM=1g -XshowSettings:vm");
      Program usual = belfry.start("--version");
      belfry.environment.merge("BELFRY_JAVA_OPTS", " -Xmx300m", String::concat);
      Program chosen = belfry.start("--version");

      assertThat(List.of(usual.status(), chosen.status())).containsOnly(0);
      assertThat(usual.err()).containsPattern("Max. Heap Size.*: (49|5[01])\\d\\.");
      assertThat(chosen.err()).contains("Max. Heap Size: 300.00M");
    }
  }

  @Test
  void theRolesRunOnApacheKafkaWithConfluentsRegistry() {
    assumeTrue(Containers.areAvailable(), "there is no Docker engine");
    try (var belfry = new Installation(folder)) {
      belfry.launch(Installation.Provider.CONTAINERS);
      belfry.run("publish", Installation.DISTRIBUTION.resolve("examples"));

      belfry.run("trigger", "disk_report", "--wait");
      belfry.run("doctor");
    }
  }
}

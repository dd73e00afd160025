package dev.belfry.it.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.it.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A released version. It is built from git history, since a stored data folder would age. */
record Release(String commit) {
  /** Add each release here. */
  static final List<Release> ALL = List.of(new Release("b920d42"));

  private static final Path BUILDS =
      Installation.PROJECT.resolve("integration-tests/target/releases");

  /** Maven may first have to download the release's libraries. */
  private static final Duration BUILD_TIME = Duration.ofMinutes(15);

  /** Its distribution, with its manual and examples. Only the first call builds it. */
  Path distribution(Path scratch) throws IOException {
    Path distribution = BUILDS.resolve(commit);
    if (!Files.exists(distribution)) {
      Tools.require(scratch, "Maven", "mvn", "--version");
      Tools.require(
          scratch,
          "Git with a history that holds " + commit,
          "git",
          "-C",
          Installation.PROJECT,
          "cat-file",
          "-e",
          commit);
      build(distribution);
    }
    return distribution;
  }

  /** The distribution appears in one move, so a build that is cut short is never reused. */
  private void build(Path distribution) throws IOException {
    Path source = Files.createTempDirectory(Files.createDirectories(BUILDS), "source");
    Path archive = source.resolve("source.tar");
    try (var shell = new Installation(source)) {
      shell.other("git", "-C", Installation.PROJECT, "archive", "-o", archive, commit).succeeded();
      shell.other("tar", "-xf", archive).succeeded();
      Program maven =
          shell.other(
              "mvn", "--batch-mode", "-Dquick", "--projects", "deploy", "--also-make", "package");
      await().atMost(BUILD_TIME).until(() -> !maven.isAlive());
      assertThat(maven.status()).as(maven::out).isZero();
      Files.move(source.resolve("deploy/target/quick/belfry/belfry"), distribution);
      shell.other("rm", "-r", source).succeeded();
    }
  }
}

package dev.belfry.it.mishaps;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.it.Tools;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What befalls the processes that are started through it, and no other: a wrong clock, a lost
 * network or a full disk.
 */
final class Mishaps {
  private final Installation belfry;
  private final Path file;
  private final Map<String, String> environment;

  /**
   * @param disk the folder whose disk can fill up
   */
  Mishaps(Installation belfry, String disk) throws IOException {
    assumeTrue(System.getProperty("os.name").equals("Linux"), "LD_PRELOAD needs Linux");
    Tools.require(belfry.folder, "gcc", "gcc", "--version");
    this.belfry = belfry;
    this.file =
        Files.write(Files.createTempFile(belfry.folder, "mishaps", ""), new byte[3 * Long.BYTES]);
    Path library = Path.of(file + ".so");
    belfry
        .other(
            "gcc",
            "-shared",
            "-fPIC",
            "-o",
            library,
            Installation.PROJECT.resolve("integration-tests/src/test/c/mishaps.c"),
            "-ldl")
        .succeeded();
    this.environment =
        Map.of(
            "LD_PRELOAD",
            library.toString(),
            "MISHAPS_FILE",
            file.toString(),
            "MISHAPS_DISK",
            belfry.folder.toRealPath().resolve(disk).toString());
  }

  Program start(Supplier<Program> starter) {
    belfry.environment.putAll(environment);
    try {
      return starter.get();
    } finally {
      belfry.environment.keySet().removeAll(environment.keySet());
    }
  }

  void setClockAhead(Duration time) throws IOException {
    set(0, time.toSeconds());
  }

  void cutOffFromKafka(boolean cut) throws IOException {
    set(
        1,
        cut
            ? Long.parseLong(
                belfry.cluster().config().require("bootstrap.servers").replaceAll(".*:", ""))
            : 0);
  }

  void fillDisk(boolean full) throws IOException {
    set(2, full ? 1 : 0);
  }

  private void set(int field, long value) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.write(
          ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder()).putLong(0, value),
          (long) field * Long.BYTES);
    }
  }
}

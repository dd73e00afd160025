package dev.belfry.cli.roles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.schemas.ClientConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
  @TempDir Path folder;

  @Test
  void aNewFolderHasOnePartition() {
    assertThat(partitionsAfterAStart(Map.of())).isEqualTo(1);
  }

  @Test
  void itKeepsThePartitionsOfItsFirstStart() throws IOException {
    assertThat(partitionsAfterAStart(Map.of("topic.partitions", "6"))).isEqualTo(6);
    Files.delete(folder.resolve("client.properties"));
    assertThat(partitionsAfterAStart(Map.of())).isEqualTo(6);
  }

  @Test
  void aFolderThatDoesNotSayHasFour() throws IOException {
    Files.writeString(folder.resolve("up.properties"), "password=kept\n");
    assertThat(partitionsAfterAStart(Map.of())).isEqualTo(4);
  }

  private int partitionsAfterAStart(Map<String, String> asked) {
    try (var data = new DataFolder(folder, new ClientConfig(asked))) {
      data.writeClientFiles(0);
      return ClientConfig.load(data.path("client.properties"), Map.of())
          .number("topic.partitions", 0);
    }
  }
}

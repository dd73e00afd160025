package dev.belfry.cli.roles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.schemas.ClientConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
  @TempDir Path folder;

  @Test
  void aNewFolderHasOnePartition() {
    assertThat(partitionsAfterAStart(null)).isEqualTo("1");
  }

  @Test
  void whatIsAskedForIsKeptUntilThereAreTopics() throws IOException {
    partitionsAfterAStart(null);
    assertThat(partitionsAfterAStart("6")).isEqualTo("6");
    assertThat(partitionsAfterAStart(null)).isEqualTo("6");
    createTopics(6);
    assertThat(partitionsAfterAStart("2")).isEqualTo("6");
  }

  @Test
  void aFileThatWasDeletedComesBackWithWhatTheTopicsHave() throws IOException {
    createTopics(4);
    assertThat(partitionsAfterAStart(null)).isEqualTo("4");
  }

  private void createTopics(int partitions) throws IOException {
    for (int number = 0; number < partitions; number++) {
      Files.createDirectories(folder.resolve("kafka/broker/belfry.inbox-" + number));
    }
  }

  private String partitionsAfterAStart(String asked) {
    try (var data = new DataFolder(folder)) {
      data.writeClientFiles(0, Optional.ofNullable(asked));
      return ClientConfig.load(data.path("client.properties"), Map.of())
          .require("topic.partitions");
    }
  }
}

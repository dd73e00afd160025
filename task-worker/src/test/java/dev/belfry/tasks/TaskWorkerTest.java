package dev.belfry.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.client.Cluster;
import dev.belfry.model.Plugins;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.worker.ActionSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskWorkerTest {
  @TempDir Path folder;

  /** No Kafka client can be made for its address, so any attempt to make one throws. */
  private TaskWorker worker() {
    var config =
        new ClientConfig(
            Map.of(
                "bootstrap.servers", "no port", "schema.registry.url", "http://registry.invalid"));
    return new TaskWorker(
        new Cluster(config),
        new TaskWorker.Options(
            "w",
            List.of("default"),
            2,
            Duration.ofSeconds(30),
            ActionSettings.of(folder, folder, null, Map.of(), Plugins.NONE, config)));
  }

  @Test
  void itIsBuiltAndClosedWithoutKafka() {
    TaskWorker worker = worker();
    assertThat(worker.isReady()).isFalse();

    worker.close();

    assertThat(worker.ended()).isCompleted();
  }

  @Test
  void itCanBeClosedAfterItsStartFailed() {
    TaskWorker worker = worker();
    assertThatThrownBy(worker::start).hasStackTraceContaining("bootstrap.servers");

    worker.close();

    assertThat(worker.ready()).isNotDone();
    assertThat(worker.ended()).isCompleted();
  }
}

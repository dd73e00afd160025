package dev.belfry.callbacks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.client.Cluster;
import dev.belfry.model.Plugins;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.worker.ActionSettings;
import dev.belfry.worker.Recipients;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CallbackWorkerTest {
  private static final Digest.Options DIGEST =
      new Digest.Options(Recipients.parse("ops@example.com"), Duration.ofHours(1));

  @TempDir Path folder;

  /** No Kafka client can be made for its address, so any attempt to make one throws. */
  private CallbackWorker worker(Map<String, String> settings, Digest.Options digest) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(
        Map.of("bootstrap.servers", "no port", "schema.registry.url", "http://registry.invalid"));
    var config = new ClientConfig(all);
    return new CallbackWorker(
        new Cluster(config),
        new CallbackWorker.Options(
            "w",
            List.of("default"),
            Duration.ofSeconds(30),
            ActionSettings.of(folder, folder, null, Map.of(), Plugins.NONE, config),
            digest,
            line -> {}));
  }

  @Test
  void itIsBuiltAndClosedWithoutKafka() {
    CallbackWorker worker =
        worker(
            Map.of(
                "listener.audit.action",
                "{shell: 'echo'}",
                "listener.audit.events",
                "SlaMissed",
                "smtp.host",
                "mail.invalid",
                "smtp.from",
                "belfry@example.com"),
            DIGEST);
    assertThat(worker.isReady()).isFalse();

    worker.close();

    assertThat(worker.ended()).isCompleted();
  }

  @Test
  void itCanBeClosedAfterItsStartFailed() {
    CallbackWorker worker = worker(Map.of(), null);
    assertThatThrownBy(worker::start).hasStackTraceContaining("bootstrap.servers");

    worker.close();

    assertThat(worker.ready()).isNotDone();
    assertThat(worker.ended()).isCompleted();
  }

  @Test
  void aMistakeInItsSettingsIsFoundBeforeItStarts() {
    assertThatThrownBy(() -> worker(Map.of("listener.audit.action", "{shell: 'echo'}"), null))
        .hasMessageContaining("the listener audit cannot start");
    assertThatThrownBy(() -> worker(Map.of(), DIGEST))
        .hasMessage("digest.to is set, but smtp.host is not");
  }
}

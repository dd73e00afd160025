package dev.belfry.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Cluster;
import dev.belfry.client.TopicSetup;
import dev.belfry.console.query.FolderReport;
import dev.belfry.model.Plugins;
import dev.belfry.schemas.ClientConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsoleTest {
  @TempDir Path folder;

  @Test
  void untilItStartsItHasNoThreadAndNoPortAndCanBeClosed() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + taken.getLocalPort();
      var cluster =
          new Cluster(
              new ClientConfig(
                  Map.of(
                      "bootstrap.servers", address, "schema.registry.url", "http://" + address)));
      var options =
          new Console.Options(
              "127.0.0.1",
              taken.getLocalPort(),
              URI.create("http://" + address),
              SimulatedSite.TOKEN,
              null,
              folder.resolve("console.db"),
              new TopicSetup.Options(1, null, Duration.ofDays(1)),
              Plugins.NONE);
      Set<Thread> before = Thread.getAllStackTraces().keySet();

      var console = new Console(cluster, options, () -> FolderReport.NONE);
      assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(before);
      assertThat(console.isReady()).isFalse();

      console.close();
      assertThat(console.ended()).isCompleted();
    }
  }
}

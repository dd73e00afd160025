package dev.belfry.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientConfigTest {
  @Test
  void aFileFromWindowsIsReadAndTheEnvironmentOverridesIt(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("client.properties"),
            "\uFEFFbootstrap.servers = a:1 \r\nlistener.on_call-1.events=x\r\nsmtp.from=Büro <a@example.com>\r\n");
    ClientConfig config =
        ClientConfig.load(
            file,
            Map.of(
                "BELFRY_LISTENER_ON__CALL___1_EVENTS",
                "y",
                "BELFRY_SECRET_TOKEN",
                "s",
                "PATH",
                "p"));
    assertThat(config.under(""))
        .isEqualTo(
            Map.of(
                "bootstrap.servers",
                "a:1",
                "listener.on_call-1.events",
                "y",
                "smtp.from",
                "Büro <a@example.com>"));
  }

  @Test
  void aWrongValueIsNamed() {
    assertThatThrownBy(
            () ->
                new ClientConfig(Map.of("topic.partitions", "many")).number("topic.partitions", 1))
        .hasMessage("topic.partitions must be a whole number, but is 'many'");
  }
}

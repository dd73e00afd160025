package dev.belfry.it;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.harness.Installation;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DryRunIT {
  @TempDir Path folder;

  @Test
  void aDryRunThatNoSchedulerAnswersIsNotSaidToTakeEffect() {
    try (var belfry = new Installation(folder)) {
      belfry.launchWithout("scheduler", "task-worker", "callback-worker", "console");
      Command pause = CommandClient.command(CommandKind.PAUSE, "d");
      pause.setDryRun(true);
      try (var client = new CommandClient(belfry.cluster(), Duration.ofSeconds(3))) {
        assertThatThrownBy(() -> client.send(pause))
            .hasMessageContaining("nothing has changed and nothing will");
      }
    }
  }
}

package dev.belfry.console;

import dev.belfry.client.Cluster;
import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandResult;
import dev.belfry.console.api.Sender;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends the console's commands through the commands topic, as any client does. It connects on first
 * use.
 */
final class KafkaSender implements Sender, AutoCloseable {
  private final Cluster cluster;
  private @Nullable CommandClient client;

  KafkaSender(Cluster cluster) {
    this.cluster = cluster;
  }

  @Override
  public List<CommandResult> send(List<Command> commands) {
    return client().send(commands);
  }

  private synchronized CommandClient client() {
    if (client == null) {
      client = new CommandClient(cluster, Duration.ofSeconds(15));
    }
    return client;
  }

  @Override
  public synchronized void close() {
    if (client != null) {
      client.close();
    }
  }
}

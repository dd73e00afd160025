package dev.belfry.console.api;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandResult;
import dev.belfry.schemas.Cluster;
import dev.belfry.schemas.CommandClient;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Sends the console's commands through the commands topic, as any client does. It connects on first
 * use.
 */
public final class Sender implements AutoCloseable {
  private final Cluster cluster;
  private @Nullable CommandClient client;

  public Sender(Cluster cluster) {
    this.cluster = cluster;
  }

  public CommandResult send(Command command) {
    return client().send(command);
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

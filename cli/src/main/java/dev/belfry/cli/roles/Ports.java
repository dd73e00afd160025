package dev.belfry.cli.roles;

import dev.belfry.cli.embedded.EmbeddedKafka;
import dev.belfry.schemas.BelfryException;
import java.io.IOException;
import java.net.ServerSocket;
import java.util.Collection;
import java.util.concurrent.ThreadLocalRandom;

/** Free ports on the loopback interface. */
final class Ports {
  /**
   * Below the range from which outgoing connections take theirs, so that a port is still free after
   * a restart.
   */
  private static final int FIRST = 20_000;

  private static final int LAST = 32_000;

  private Ports() {}

  static boolean isFree(int port) {
    try (var socket = new ServerSocket(port, 1, EmbeddedKafka.LOOPBACK)) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }

  static int pick(Collection<String> taken) {
    return ThreadLocalRandom.current()
        .ints(1000, FIRST, LAST)
        .filter(port -> !taken.contains(Integer.toString(port)) && isFree(port))
        .findFirst()
        .orElseThrow(() -> new BelfryException("there is no free port on 127.0.0.1"));
  }
}

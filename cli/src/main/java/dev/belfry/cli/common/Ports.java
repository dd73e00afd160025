package dev.belfry.cli.common;

import dev.belfry.embedded.EmbeddedKafka;
import dev.belfry.schemas.BelfryException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Collection;
import java.util.concurrent.ThreadLocalRandom;

/** Whether ports are in use. */
public final class Ports {
  /**
   * Below the range from which outgoing connections take theirs, so that a port is still free after
   * a restart.
   */
  private static final int FIRST = 20_000;

  private static final int LAST = 32_000;

  private Ports() {}

  public static boolean isFree(int port) {
    try (var socket = new ServerSocket(port, 1, EmbeddedKafka.LOOPBACK)) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }

  /** Only a plain refusal counts. Any other trouble is for Kafka's client to name. */
  static boolean refuses(String hostAndPort) {
    try (var socket = new Socket()) {
      URI address = URI.create("//" + hostAndPort.strip().replaceFirst(".*://", ""));
      socket.connect(new InetSocketAddress(address.getHost(), address.getPort()), 500);
      return false;
    } catch (IOException | IllegalArgumentException e) {
      return e instanceof ConnectException;
    }
  }

  /** A free one on the loopback interface. */
  public static int pick(Collection<String> taken) {
    return ThreadLocalRandom.current()
        .ints(1000, FIRST, LAST)
        .filter(port -> !taken.contains(Integer.toString(port)) && isFree(port))
        .findFirst()
        .orElseThrow(() -> new BelfryException("there is no free port on 127.0.0.1"));
  }
}

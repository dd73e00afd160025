package dev.belfry.client;

import java.util.concurrent.CompletableFuture;

/**
 * A part of Belfry that runs until it is closed. Constructing one starts no thread and waits for
 * nothing.
 */
public interface Role extends AutoCloseable {
  /**
   * It may wait for Kafka or a scheduler. Whether or not it returns, {@link #close} must follow.
   */
  void start();

  /** Completes once it is doing its work. */
  CompletableFuture<Void> ready();

  /** Whether it is doing its work at this moment. */
  default boolean isReady() {
    return ready().isDone() && !ended().isDone();
  }

  /** Completes when it has been closed, or exceptionally when it cannot go on. */
  CompletableFuture<Void> ended();

  /** Finishes what it is doing, within its time for that, and stops. */
  @Override
  void close();
}

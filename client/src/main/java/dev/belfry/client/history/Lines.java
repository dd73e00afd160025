package dev.belfry.client.history;

/**
 * How many tasks wait on each queue, and in each pool. A queue's line is spread over all
 * partitions.
 */
public final class Lines {
  /** The owner of all queues' statuses. */
  public static final String QUEUES = "queue/";

  private Lines() {}
}

package dev.belfry.client.dispatch;

import dev.belfry.protocol.Demand;

/** What a worker knows of one queue in one partition. */
final class KnownDemand {
  final int partition;
  final String queue;
  int tasks;
  long rank;

  /** The slots that have been given to it, and are neither spent nor returned. */
  int credited;

  /** Whether the partition is waiting to hear if this worker has room. */
  boolean awaitsAnswer;

  private int dags = 1;

  /** Grows with each slot that it is given, and by less the more DAGs share those. */
  private double served;

  private long lastTurn;

  KnownDemand(int partition, String queue) {
    this.partition = partition;
    this.queue = queue;
  }

  void hear(Demand demand) {
    tasks = demand.getTasks();
    rank = demand.getRank();
    dags = Math.max(1, demand.getDags());
    awaitsAnswer = demand.getAnswers() == null;
  }

  boolean isUnmet() {
    return tasks > credited;
  }

  /**
   * The best rank goes first. Within it, partitions get slots in proportion to their DAGs, so that
   * DAGs take turns across partitions with no common clock.
   *
   * @param level how far the last one to get a slot had been served; none saves up turns below that
   */
  boolean goesBefore(KnownDemand other, double level) {
    if (rank != other.rank) {
      return rank > other.rank;
    }
    int order = Double.compare(Math.max(served, level), Math.max(other.served, level));
    return order == 0 ? lastTurn < other.lastTurn : order < 0;
  }

  /** Returns the new level. */
  double takeTurn(long turn, double level) {
    double before = Math.max(served, level);
    served = before + 1.0 / dags;
    lastTurn = turn;
    credited++;
    return before;
  }
}

package dev.belfry.client.history;

import dev.belfry.protocol.Awaited;
import dev.belfry.protocol.RankCount;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.Wait;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * Says how many tasks are ahead of one that waits on a queue or in a pool. Its own DAG cannot know
 * that, since a line holds the tasks of all DAGs, and a queue's is spread over all partitions.
 */
public final class Lines {
  /** The owner of all queues' statuses. */
  public static final String QUEUES = "queue/";

  private Lines() {}

  /**
   * The wait's reason, with its place in the line if it stands in one.
   *
   * @param statuses those of its pool or its queue; any others are passed over
   */
  public static String reasonOf(Wait wait, List<Status> statuses) {
    Awaited awaited = wait.getAwaited();
    List<RankCount> line =
        awaited == null
            ? List.of()
            : statuses.stream().flatMap(status -> lineFor(awaited, status).stream()).toList();
    if (awaited == null || line.isEmpty()) {
      return wait.getReason();
    }
    int ahead = tasksIn(line, rank -> rank > awaited.getRank());
    int equals = tasksIn(line, rank -> rank == awaited.getRank()) - 1;
    String higher = ahead == 0 ? "no task is" : ahead == 1 ? "1 task is" : ahead + " tasks are";
    String others = equals == 1 ? "1 other" : equals + " others";
    String same =
        awaited.getQueue() != null
            ? ", and it takes turns with " + others
            : ", and it is level with " + others;
    return wait.getReason() + "; " + higher + " ahead of it by priority" + (equals > 0 ? same : "");
  }

  private static List<RankCount> lineFor(Awaited awaited, Status status) {
    if (status.getQueue() != null && status.getQueue().getQueue().equals(awaited.getQueue())) {
      return status.getQueue().getLine();
    }
    return status.getPool() != null && status.getOwner().equals("pool/" + awaited.getPool())
        ? status.getPool().getLine()
        : List.of();
  }

  private static int tasksIn(List<RankCount> line, LongPredicate ranks) {
    return line.stream()
        .filter(count -> ranks.test(count.getRank()))
        .mapToInt(RankCount::getTasks)
        .sum();
  }
}

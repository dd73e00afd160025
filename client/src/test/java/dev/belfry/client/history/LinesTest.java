package dev.belfry.client.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Wrappers;
import dev.belfry.protocol.Awaited;
import dev.belfry.protocol.PoolStatus;
import dev.belfry.protocol.QueueStatus;
import dev.belfry.protocol.RankCount;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.Wait;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinesTest {
  private static final List<Status> STATUSES =
      List.of(
          queue("default", new RankCount(20L, 2), new RankCount(0L, 3)),
          queue("default", new RankCount(4L, 1), new RankCount(0L, 5), new RankCount(-1L, 1)),
          queue("gpu", new RankCount(8L, 100)),
          Wrappers.status(
              "pool/db",
              "",
              PoolStatus.newBuilder()
                  .setUsed(1)
                  .setWaiting(3)
                  .setLine(List.of(new RankCount(5L, 1), new RankCount(0L, 2)))
                  .build()));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
               | default | 0  | waits; 3 tasks are ahead of it by priority, and it takes turns with 7 others
               | default | -1 | waits; 11 tasks are ahead of it by priority
               | default | 20 | waits; no task is ahead of it by priority, and it takes turns with 1 other
          db   |         | 0  | waits; 1 task is ahead of it by priority, and it is level with 1 other
               | idle    | 0  | waits
          """)
  void theLinesOfAllPartitionsAreAddedUp(String pool, String queue, long rank, String reason) {
    var wait =
        new Wait("t", "waits", null, false, new Awaited(null, null, null, pool, queue, rank));

    assertThat(Lines.reasonOf(wait, STATUSES)).isEqualTo(reason);
  }

  private static Status queue(String name, RankCount... line) {
    return Wrappers.status(Lines.QUEUES, name, new QueueStatus(name, List.of(line)));
  }
}

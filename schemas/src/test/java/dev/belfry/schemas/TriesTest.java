package dev.belfry.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.errors.InterruptException;
import org.junit.jupiter.api.Test;

class TriesTest {
  private final List<Integer> pausedAfter = new ArrayList<>();
  private final Tries tries =
      new Tries(
          3,
          made -> {
            pausedAfter.add(made);
            return Duration.ZERO;
          });

  @Test
  void itPausesBetweenTriesAndNeitherBeforeNorAfterThem() {
    List<Boolean> last = new ArrayList<>();
    while (tries.next()) {
      last.add(tries.isLast());
    }

    assertThat(last).containsExactly(false, false, true);
    assertThat(pausedAfter).containsExactly(1, 2);
  }

  @Test
  void anInterruptionEndsIt() {
    tries.next();
    Thread.currentThread().interrupt();

    assertThatThrownBy(tries::next).isInstanceOf(InterruptException.class);
    assertThat(Thread.interrupted()).isTrue();
  }
}

package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.scheduler.engine.state.Rows;
import java.util.function.BiPredicate;

/** The most that any one step has put out, read and written. */
final class Load {
  int outputs;
  int reads;
  int writes;

  private int readsOfStep;

  Rows counting(Rows rows) {
    readsOfStep = 0;
    return new Rows() {
      @Override
      public byte[] get(String key) {
        readsOfStep++;
        return rows.get(key);
      }

      @Override
      public void scan(
          String from, String to, boolean backwards, BiPredicate<String, byte[]> visitor) {
        rows.scan(
            from,
            to,
            backwards,
            (key, bytes) -> {
              readsOfStep++;
              return visitor.test(key, bytes);
            });
      }
    };
  }

  void add(Outcome outcome) {
    outputs = Math.max(outputs, outcome.outputs().size());
    reads = Math.max(reads, readsOfStep);
    writes = Math.max(writes, outcome.changes().size());
  }

  void forget() {
    outputs = 0;
    reads = 0;
    writes = 0;
  }

  void assertWithin(int mostOutputs, int mostReads, int mostWrites) {

    assertThat(outputs).as("outputs of one step").isBetween(1, mostOutputs);
    assertThat(reads).as("rows read by one step").isBetween(1, mostReads);
    assertThat(writes).as("rows written by one step").isBetween(1, mostWrites);
  }

  /**
   * What holds for all work that can be split: the budget, and the end of what was begun within it.
   */
  void assertWithinBudget() {
    assertWithin(1100, 2500, 3500);
  }
}

package dev.belfry.benchmarks;

import java.util.List;

/**
 * A system that runs these DAGs, whose every task is one bash command that notes the time in a file
 * of the DAG's name:
 *
 * <ul>
 *   <li>{@code wide0} to {@code wide9}, each with {@link #WIDTH} tasks side by side, which share
 *       the file {@code wide};
 *   <li>{@code chain}, with {@link #LENGTH} tasks in a row and a success callback that writes to
 *       {@code callback};
 *   <li>{@code slot}, with one task every {@link #SLOT_SECONDS} seconds, which begins paused.
 * </ul>
 */
interface Contender extends AutoCloseable {
  int WIDE_DAGS = 10;
  int WIDTH = 20;
  int LENGTH = 14;
  int SLOT_SECONDS = 5;

  void trigger(List<String> dags, int times);

  void setSlotPaused(boolean paused);

  /**
   * The processes whose trees are the whole system. Empty if part of it runs inside the benchmark.
   */
  List<Long> processes();

  @Override
  void close();
}

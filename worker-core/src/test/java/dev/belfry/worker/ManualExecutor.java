package dev.belfry.worker;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;

/** Keeps what it is given until a test runs it. */
public final class ManualExecutor implements Executor {
  private final Queue<Runnable> tasks = new ArrayDeque<>();

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
  }

  public int pending() {
    return tasks.size();
  }

  public void runNext() {
    tasks.remove().run();
  }

  public void runAll() {
    while (!tasks.isEmpty()) {
      runNext();
    }
  }
}

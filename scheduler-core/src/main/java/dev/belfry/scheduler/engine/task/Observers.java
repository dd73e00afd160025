package dev.belfry.scheduler.engine.task;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Takes news up to packages that the sender may not know. They hear it in the order of their
 * adding.
 */
public final class Observers<T> {
  private final List<T> observers = new ArrayList<>();

  public void add(List<T> inOrder) {
    observers.addAll(inOrder);
  }

  public void tell(Consumer<T> news) {
    observers.forEach(news);
  }
}

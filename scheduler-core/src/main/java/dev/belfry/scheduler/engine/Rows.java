package dev.belfry.scheduler.engine;

import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Stored rows, in the order of their keys. The engine only reads them. */
public interface Rows {
  byte @Nullable [] get(String key);

  /** Visits the keys in [from, to), from either end, for as long as the visitor returns true. */
  void scan(String from, String to, boolean backwards, BiPredicate<String, byte[]> visitor);

  /** The store failed, which says nothing about the input. The engine lets it through. */
  final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Failure(RuntimeException cause) {
      super(cause);
    }
  }
}

package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;

import java.util.function.BiPredicate;
import java.util.function.Supplier;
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

    /** Streams recovers from its own exceptions only if it sees them as they were. */
    public static <T> T unwrap(Supplier<T> work) {
      try {
        return work.get();
      } catch (Failure e) {
        throw (RuntimeException) requireNonNull(e.getCause());
      }
    }
  }
}

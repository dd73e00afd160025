package dev.belfry.console.query;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A stretch of a list. There is no {@code nextOffset} on the last one. */
public record Page<T>(List<T> items, @Nullable Integer nextOffset) {
  /** Which stretch is wanted. */
  public record Request(int offset, int limit) {
    /** It asks for one more row than it will show, to learn whether there are others. */
    String sql() {
      return " limit " + (limit + 1) + " offset " + offset;
    }

    <T> Page<T> of(List<T> found) {
      return new Page<>(
          found.subList(0, Math.min(limit, found.size())),
          found.size() > limit ? offset + limit : null);
    }

    public <T> Page<T> from(List<T> all) {
      return of(all.subList(Math.min(offset, all.size()), all.size()));
    }
  }

  public <R> Page<R> map(Function<T, R> mapper) {
    return new Page<>(items.stream().map(mapper).toList(), nextOffset);
  }
}

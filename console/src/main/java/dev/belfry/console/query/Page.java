package dev.belfry.console.query;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a list.
 *
 * @param nextOffset null on the last stretch, and on one that was asked for by a cursor
 * @param total null if the list is too long to count
 */
public record Page<T>(
    List<T> items,
    @Nullable Integer nextOffset,
    @Nullable String nextCursor,
    @Nullable String previousCursor,
    @Nullable Integer total) {
  /** To count more events or runs would cost more than their page does. */
  public static final int MAX_COUNTED = 10_000;

  /** Which stretch is wanted. */
  public record Request(int offset, int limit, @Nullable Cursor cursor) {
    public static Request first(int limit) {
      return new Request(0, limit, null);
    }

    public <T> Page<T> from(List<T> all) {
      return from(all, any -> true);
    }

    /**
     * An item's key is its place among all, so that one which ceases to match moves no other to
     * another page.
     */
    public <T> Page<T> from(List<T> all, Predicate<T> matches) {
      List<Integer> places =
          IntStream.range(0, all.size())
              .filter(index -> matches.test(all.get(index)))
              .boxed()
              .toList();
      return from(places, place -> place, Integer.class).map(all::get);
    }

    /** For a list that is in the order of its keys. */
    public <T, K extends Comparable<K>> Page<T> from(
        List<T> all, Function<T, K> keyOf, Class<K> type) {
      int start = Math.min(offset, all.size());
      if (cursor != null) {
        K key = keyAs(type);
        int most = cursor.side() == Cursor.Side.BEFORE ? -1 : 0;
        int earlier =
            (int) all.stream().filter(item -> keyOf.apply(item).compareTo(key) <= most).count();
        start = cursor.isBackwards() ? Math.max(0, earlier - limit) : earlier;
      }
      int end = Math.min(all.size(), start + limit);
      return answer(
          all.subList(start, end),
          item -> List.of(keyOf.apply(item)),
          start > 0,
          end < all.size(),
          all.size());
    }

    /** For a list whose keys are places: how many items come before this stretch at most. */
    public long start() {
      return cursor == null ? offset : Math.max(0, keyAs(Integer.class) + 1L);
    }

    private <K> K keyAs(Class<K> type) {
      return Optional.ofNullable(cursor)
          .map(found -> found.key().get(0))
          .filter(type::isInstance)
          .map(type::cast)
          .orElseThrow(Cursor::foreign);
    }

    <T> Page<T> answer(
        List<T> items,
        Function<T, List<Object>> keyOf,
        boolean hasEarlier,
        boolean hasLater,
        @Nullable Integer total) {
      // All that followed a cursor may have gone, and then the way back starts from the cursor.
      Cursor back =
          !items.isEmpty()
              ? new Cursor(Cursor.Side.BEFORE, keyOf.apply(items.get(0)))
              : cursor == null ? null : new Cursor(Cursor.Side.UP_TO, cursor.key());
      return new Page<>(
          items,
          hasLater && cursor == null ? offset + limit : null,
          hasLater
              ? new Cursor(Cursor.Side.AFTER, keyOf.apply(items.get(items.size() - 1))).text()
              : null,
          hasEarlier && back != null ? back.text() : null,
          total);
    }
  }

  public static <T> Page<T> empty() {
    return new Page<>(List.of(), null, null, null, 0);
  }

  public <R> Page<R> map(Function<T, R> mapper) {
    return with(items.stream().map(mapper).toList());
  }

  public Page<T> uncounted() {
    return new Page<>(items, nextOffset, nextCursor, previousCursor, null);
  }

  <R> Page<R> with(List<R> others) {
    return new Page<>(others, nextOffset, nextCursor, previousCursor, total);
  }
}

package dev.belfry.console.query;

import static java.util.stream.Collectors.joining;

import dev.belfry.console.store.Database;
import dev.belfry.schemas.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pages through rows in the order of their key.
 *
 * @param parts each is read in that order from an index, and SQLite merges them as it reads
 * @param id what {@link #page} gives for each row
 * @param key the columns that together tell the rows apart
 */
record Keyset(
    Database database, List<Selection> parts, String id, List<String> key, boolean isDescending) {

  Keyset(Database database, Selection rows, String id, List<String> key, boolean isDescending) {
    this(database, List.of(rows), id, key, isDescending);
  }

  /** Null if there are more than that. */
  @Nullable Integer count(int most) {
    long count =
        parts.isEmpty()
            ? 0
            : database.count(union(parts, "1") + " limit " + (most + 1L), argumentsOf(parts));
    return count > most ? null : (int) count;
  }

  /**
   * Finds a page's ids, and then reads only their rows.
   *
   * @param rows SQL that reads the ids from {@code json_each(?) wanted}; the arguments fill what
   *     comes before that
   */
  <T> Page<T> page(
      Page.Request request,
      @Nullable Integer total,
      Class<T> type,
      String rows,
      Object... arguments) {
    Page<Object> ids = ids(request, total);
    return ids.with(
        database.list(
            type,
            rows + " order by wanted.key",
            Stream.concat(Arrays.stream(arguments), Stream.of(Json.write(ids.items()))).toArray()));
  }

  private Page<Object> ids(Page.Request request, @Nullable Integer total) {
    Cursor cursor = request.cursor();
    if (cursor != null && cursor.key().size() != key.size()) {
      throw Cursor.foreign();
    }
    boolean isBackwards = cursor != null && cursor.isBackwards();
    List<List<Object>> found = read(request, isDescending != isBackwards);
    boolean hasMore = found.size() > request.limit();
    if (isBackwards && !hasMore) {
      return ids(Page.Request.first(request.limit()), total);
    }
    List<List<Object>> rows =
        new ArrayList<>(found.subList(0, Math.min(request.limit(), found.size())));
    if (isBackwards) {
      Collections.reverse(rows);
    }
    return request
        .answer(
            rows,
            row -> row.subList(1, row.size()),
            cursor != null || request.offset() > 0,
            hasMore,
            total)
        .map(row -> row.get(0));
  }

  /** It asks for one more row than it will show, to learn whether there are others. */
  private List<List<Object>> read(Page.Request request, boolean downwards) {
    Cursor cursor = request.cursor();
    String columns = String.join(", ", key);
    String beyond =
        "("
            + columns
            + ") "
            + (downwards ? "<" : ">")
            + (cursor != null && cursor.side() == Cursor.Side.UP_TO ? "=" : "")
            + " ("
            + String.join(", ", Collections.nCopies(key.size(), "?"))
            + ")";
    List<Selection> rest =
        parts.stream()
            .map(part -> cursor == null ? part : part.andAll(beyond, cursor.key()))
            .toList();
    String order =
        IntStream.range(0, key.size())
            .mapToObj(index -> (index + 2) + (downwards ? " desc" : ""))
            .collect(joining(", "));
    return rest.isEmpty()
        ? List.of()
        : database.rows(
            key.size() + 1,
            union(rest, id + ", " + columns)
                + " order by "
                + order
                + " limit "
                + (request.limit() + 1)
                + " offset "
                + request.offset(),
            argumentsOf(rest));
  }

  private static String union(List<Selection> parts, String columns) {
    return parts.stream().map(part -> part.select(columns)).collect(joining(" union all "));
  }

  private static Object[] argumentsOf(List<Selection> parts) {
    return parts.stream().flatMap(part -> part.arguments().stream()).toArray();
  }
}

package dev.belfry.console.query;

import dev.belfry.console.store.Database;
import dev.belfry.model.Limits;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One attempt's log, in pages that stay as they are while it grows. Positions count characters. */
public final class LogText {
  private static final int PAGE_CHARS = 50_000;

  /** A page ends with a line, unless that would make it longer by more than this. */
  private static final int MAX_OVERHANG_CHARS = 10_000;

  record Stretch(long position, @Nullable String text) {}

  private final Database database;
  private final Selection chunks;
  private final long start;
  private final long end;
  private final boolean hasLostItsStart;
  private final Map<Integer, Long> starts = new HashMap<>();

  LogText(Database database, Selection chunks, long start, long end, boolean hasLostItsStart) {
    this.database = database;
    this.chunks = chunks;
    this.start = start;
    this.end = end;
    this.hasLostItsStart = hasLostItsStart;
  }

  long start() {
    return start;
  }

  public boolean isEmpty() {
    return start == end;
  }

  public boolean hasLostItsStart() {
    return hasLostItsStart;
  }

  public boolean isOverTheLimit() {
    return end > Limits.LOG_CHARS;
  }

  public int firstPage() {
    return (int) (start / PAGE_CHARS);
  }

  public int lastPage() {
    int page = (int) (end / PAGE_CHARS);
    return page > firstPage() && startOf(page) == end ? page - 1 : page;
  }

  public String page(int number) {
    return read(startOf(number), startOf(number + 1));
  }

  private long startOf(int page) {
    long usual = (long) page * PAGE_CHARS;
    if (usual <= start || usual >= end) {
      return usual <= start ? start : end;
    }
    return starts.computeIfAbsent(page, same -> lineStartFrom(usual));
  }

  private long lineStartFrom(long usual) {
    String ahead = read(usual - 1, usual + MAX_OVERHANG_CHARS);
    int lineEnd = ahead.indexOf('\n');
    if (lineEnd >= 0) {
      return usual + lineEnd;
    }
    if (ahead.length() <= MAX_OVERHANG_CHARS) {
      return end;
    }
    return Character.isHighSurrogate(ahead.charAt(0)) ? usual + 1 : usual;
  }

  String read(long from, long upTo) {
    long to = Math.min(upTo, end);
    if (from >= to) {
      return "";
    }
    Selection last = chunks.and("finish >= ?", to);
    Selection wanted =
        chunks
            .and("finish > ?", from)
            .andAll("finish <= (" + last.select("min(finish)") + ")", last.arguments());
    Stretch found =
        database
            .first(
                Stretch.class,
                wanted.select("min(finish - size) position, group_concat(text, '') text"),
                wanted.arguments().toArray())
            .orElseThrow();
    // A sweep may have taken the start since it was looked up.
    return found.text() == null
        ? ""
        : found
            .text()
            .substring(
                (int) Math.max(0, from - found.position()),
                (int) Math.max(0, to - found.position()));
  }
}

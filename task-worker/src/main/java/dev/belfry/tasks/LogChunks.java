package dev.belfry.tasks;

import dev.belfry.model.Limits;
import java.util.function.Consumer;

/**
 * Cuts one attempt's output into chunks. Past the limit it keeps the end, where an error will be,
 * and passes on excerpts, so that a reader still sees the attempt move.
 */
final class LogChunks {
  private static final int CHUNK_CHARS = 64 * 1024;
  private static final int EXCERPT_CHARS = 4096;
  private static final int TICKS_PER_EXCERPT = 4;
  private static final int TICKS_PER_CATCH_UP = 120;

  private final Consumer<String> out;
  private final StringBuilder unsent = new StringBuilder();
  private long sent;
  private long dropped;
  private boolean droppedSinceTick;
  private long ticks;
  private long nextCatchUp;

  LogChunks(Consumer<String> out) {
    this.out = out;
  }

  void append(String text) {
    unsent.append(text);
    while (sent < Limits.LOG_CHARS && unsent.length() >= CHUNK_CHARS) {
      send(CHUNK_CHARS);
    }
    if (unsent.length() > 2 * CHUNK_CHARS) {
      int cut = wholeCharacters(unsent.length() - CHUNK_CHARS);
      dropped += cut;
      droppedSinceTick = true;
      unsent.delete(0, cut);
    }
  }

  /** To be called twice a second. */
  void tick() {
    ticks++;
    if (sent < Limits.LOG_CHARS) {
      send(CHUNK_CHARS);
    } else if (unsent.length() > EXCERPT_CHARS && !droppedSinceTick && ticks >= nextCatchUp) {
      // The flood is over, and what follows it should not wait behind its end.
      nextCatchUp = ticks + TICKS_PER_CATCH_UP;
      send(unsent.length());
    } else if (ticks % TICKS_PER_EXCERPT == 0) {
      send(EXCERPT_CHARS);
    }
    droppedSinceTick = false;
  }

  void finish() {
    send(unsent.length());
  }

  private void send(int most) {
    int count = wholeCharacters(Math.min(most, unsent.length()));
    if (count > 0) {
      String gap =
          dropped == 0
              ? ""
              : "\n[belfry] "
                  + dropped
                  + " characters are left out here, because the log is over the limit of "
                  + (Limits.LOG_CHARS >> 20)
                  + " MB\n";
      out.accept(gap + unsent.substring(0, count));
      unsent.delete(0, count);
      sent += count;
      dropped = 0;
    }
  }

  private int wholeCharacters(int count) {
    return count > 0 && Character.isHighSurrogate(unsent.charAt(count - 1)) ? count - 1 : count;
  }
}

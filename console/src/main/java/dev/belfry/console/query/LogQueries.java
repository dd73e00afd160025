package dev.belfry.console.query;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.belfry.console.store.Database;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What attempts printed, and what they ran. */
public record LogQueries(Database database, Clock clock, Duration retention) {
  private static final int CHARS_AT_ONCE = 200_000;

  /** Ask again with {@code next} as {@code after} for what follows. */
  public record LogPart(int attempt, String text, long next) {}

  /**
   * With its templates filled in and its secrets masked. It is null if the attempt got no further
   * than rendering.
   */
  public record ActionInfo(int attempt, @JsonRawValue @Nullable String action) {}

  record Start(long position, boolean isFirst) {}

  public LogText text(RunInfo run, String taskId, int attempt) {
    Selection chunks = chunks(run, taskId, attempt);
    Selection kept = kept(chunks);
    long end =
        database
            .first(Long.class, chunks.select("max(finish)"), chunks.arguments().toArray())
            .orElse(0L);
    Start start =
        database
            .first(
                Start.class,
                kept.select("finish - size position, is_first") + " order by finish, rowid limit 1",
                kept.arguments().toArray())
            .orElse(new Start(end, end == 0));
    return new LogText(database, chunks, start.position(), end, !start.isFirst());
  }

  public LogPart part(RunInfo run, String taskId, int attempt, long after) {
    LogText log = text(run, taskId, attempt);
    long from = Math.max(after, log.start());
    String text = log.read(from, from + CHARS_AT_ONCE);
    int length =
        text.length()
            - (!text.isEmpty() && Character.isHighSurrogate(text.charAt(text.length() - 1))
                ? 1
                : 0);
    return new LogPart(attempt, text.substring(0, length), from + length);
  }

  public ActionInfo action(RunInfo run, String taskId, int attempt) {
    Selection kept = kept(chunks(run, taskId, attempt));
    return new ActionInfo(
        attempt,
        database
            .first(
                String.class,
                kept.select("action") + " order by finish, rowid limit 1",
                kept.arguments().toArray())
            .orElse(null));
  }

  private Selection kept(Selection chunks) {
    return chunks.and("written_at >= ?", clock.instant().minus(retention));
  }

  private static Selection chunks(RunInfo run, String taskId, int attempt) {
    return Selection.of("logs indexed by logs_by_attempt")
        .andAll(
            "dag_id = ? and run_id = ? and task_id = ? and attempt = ?",
            List.of(run.dagId(), run.runId(), taskId, attempt));
  }
}

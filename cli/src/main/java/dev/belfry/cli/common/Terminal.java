package dev.belfry.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.belfry.schemas.Json;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/**
 * Results go to standard output, and all else to standard error. Users' text cannot steer the
 * terminal.
 */
public final class Terminal {
  /** Whoever read the output has gone, as {@code head} does. */
  public static final class ReaderLeft extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** What a person is looking at. */
  public enum Attended {
    NOTHING,
    /** The results go to a file. */
    ERRORS,
    BOTH;

    /** The JVM cannot tell which of its streams are terminals. */
    public static Attended fromStartScript() {
      return valueOf(System.getProperty("belfry.attended", NOTHING.name()));
    }
  }

  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");
  private static final int LINES_BETWEEN_CHECKS = 1000;

  private final PrintStream out;
  private final PrintWriter err;
  private final Attended attended;
  private long lines;

  public Terminal(OutputStream out, OutputStream err, Attended attended) {
    this.out = new PrintStream(new BufferedOutputStream(out, 1 << 16), false, UTF_8);
    this.err = new PrintWriter(err, true, UTF_8);
    this.attended = attended;
  }

  public PrintWriter out() {
    return new PrintWriter(out, true, UTF_8);
  }

  public PrintWriter err() {
    return err;
  }

  public boolean isInteractive() {
    return attended != Attended.NOTHING;
  }

  /** Whether a progress bar can be shown beside results without mixing with them. */
  public boolean isWatchedWhileRedirected() {
    return attended == Attended.ERRORS;
  }

  public void line(String text) {
    print(CONTROL.matcher(text).replaceAll("?") + "\n");
  }

  /** For a service, which goes on even if nobody reads its output any more. */
  public void lineAtOnce(String text) {
    out.print(Logging.asLogLine(CONTROL.matcher(text).replaceAll("?")) + "\n");
    out.flush();
  }

  public synchronized void json(Object value) {
    out.writeBytes(Json.writeBytes(value));
    out.write('\n');
    printed();
  }

  /** A program's output. It is kept exactly, unless it goes to a terminal. */
  public void verbatim(String text) {
    print(harmless(text));
  }

  /** The same, for work that goes on even if nobody reads its output any more. */
  public synchronized void verbatimAtOnce(String text) {
    out.print(harmless(text));
    out.flush();
  }

  private String harmless(String text) {
    return attended == Attended.BOTH
        ? CONTROL
            .matcher(text.replaceAll("\u001b\\[[0-9;]*m", "").replaceAll("\r\n?", "\n"))
            .replaceAll("?")
        : text;
  }

  public void table(List<String> columns, List<List<String>> rows) {
    List<List<String>> all =
        Stream.concat(Stream.of(columns), rows.stream())
            .map(row -> row.stream().map(cell -> cell.replaceAll("\\s*\n\\s*", " ")).toList())
            .toList();
    int[] widths =
        IntStream.range(0, columns.size())
            .map(column -> all.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .toArray();
    for (List<String> row : all) {
      line(
          IntStream.range(0, widths.length)
              .mapToObj(
                  column -> row.get(column) + " ".repeat(widths[column] - row.get(column).length()))
              .collect(joining("  "))
              .stripTrailing());
    }
  }

  public void note(String text) {
    out.flush();
    err.println(Logging.asLogLine(CONTROL.matcher(text).replaceAll("?")));
  }

  public void flush() {
    if (out.checkError()) {
      throw new ReaderLeft();
    }
  }

  /** A bar on standard error. */
  public ProgressBar progress(String task, long total) {
    return new ProgressBarBuilder()
        .setTaskName(task)
        .setInitialMax(total)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(200)
        .build();
  }

  private synchronized void print(String text) {
    out.print(text);
    printed();
  }

  private void printed() {
    if (++lines % LINES_BETWEEN_CHECKS == 0) {
      flush();
    }
  }
}

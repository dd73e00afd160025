package dev.belfry.console.pages;

import dev.belfry.console.query.LogText;
import dev.belfry.templates.web.Escapes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** The lines of a whole log that show some text, in any letter case. It stops at the 200th. */
public record LogSearch(List<Hit> hits, boolean hasMore) {
  private static final int MAX_HITS = 200;
  private static final int MAX_HIT_CHARS = 300;

  /** A line, by its page and its start within that. */
  public record Hit(int page, int at, String text) {}

  static LogSearch of(LogText log, String typed) {
    String wanted = typed.toLowerCase(Locale.ROOT);
    List<Hit> hits = new ArrayList<>();

    int last = log.lastPage();
    for (int page = log.firstPage(); page <= last; page++) {
      String text = log.page(page);
      // Drawing is slow, so most pages are passed over by a quicker look. Only a backspace could
      // hide a match from that.
      if (text.indexOf('\b') < 0 && !has(Escapes.withoutTerminalCodes(text), wanted)) {
        continue;
      }
      int at = 0;
      for (String line : text.split("\n", -1)) {
        String plain = Screen.plain(line);
        if (has(plain, wanted)) {
          if (hits.size() == MAX_HITS) {
            return new LogSearch(hits, true);
          }
          hits.add(
              new Hit(
                  page,
                  at,
                  StringUtils.abbreviate(
                      plain,
                      Math.max(
                          0, plain.toLowerCase(Locale.ROOT).indexOf(wanted) - MAX_HIT_CHARS / 3),
                      MAX_HIT_CHARS)));
        }
        at += line.length() + 1;
      }
    }
    return new LogSearch(hits, false);
  }

  private static boolean has(String text, String wanted) {
    return text.toLowerCase(Locale.ROOT).contains(wanted);
  }
}

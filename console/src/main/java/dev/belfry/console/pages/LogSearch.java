package dev.belfry.console.pages;

import dev.belfry.console.query.LogText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** The lines of a whole log that show some text, in any letter case. */
public record LogSearch(List<Hit> hits, int total) {
  private static final int MOST_HITS = 200;
  private static final int LONGEST_HIT = 300;

  /** A line, by its page and its start within that. */
  public record Hit(int page, int at, String text) {}

  static LogSearch of(LogText log, String typed) {
    String wanted = typed.toLowerCase(Locale.ROOT);
    List<Hit> hits = new ArrayList<>();
    int total = 0;
    int last = log.lastPage();
    for (int page = log.firstPage(); page <= last; page++) {
      String text = log.page(page);
      if (!shows(text, wanted)) {
        continue;
      }
      int at = 0;
      for (String line : text.split("\n", -1)) {
        if (shows(line, wanted) && total++ < MOST_HITS) {
          String plain = Screen.plain(line);
          hits.add(
              new Hit(
                  page,
                  at,
                  StringUtils.abbreviate(
                      plain,
                      Math.max(0, plain.toLowerCase(Locale.ROOT).indexOf(wanted) - LONGEST_HIT / 3),
                      LONGEST_HIT)));
        }
        at += line.length() + 1;
      }
    }
    return new LogSearch(hits, total);
  }

  private static boolean shows(String text, String wanted) {
    boolean isPlain =
        text.indexOf('\u001b') < 0 && text.indexOf('\r') < 0 && text.indexOf('\b') < 0;
    return (isPlain ? text : Screen.plain(text)).toLowerCase(Locale.ROOT).contains(wanted);
  }
}

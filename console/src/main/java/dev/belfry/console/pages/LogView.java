package dev.belfry.console.pages;

import dev.belfry.console.query.LogText;
import java.util.ArrayList;
import java.util.List;

/**
 * Two pages of a log, so that its end never stands alone.
 *
 * @param page the first of them
 */
public record LogView(LogText log, int page, List<Part> parts) {
  /** A page, or the line of it that was searched for, or what lies on one side of that. */
  public record Part(String key, List<Screen.Span> spans) {}

  /**
   * Draws from a page, or for -1 the end.
   *
   * @param at where in that page a found line starts, or -1
   */
  static LogView of(LogText log, int wanted, int at) {
    int last = log.lastPage();
    int page = Math.max(log.firstPage(), wanted < 0 ? last - 1 : Math.min(wanted, last));
    var screen = new Screen();
    if (page > log.firstPage()) {
      // A colour may have been set on the page before.
      screen.write(log.page(page - 1));
    }
    List<Part> parts = new ArrayList<>();
    for (int number = page; number <= Math.min(page + 1, last); number++) {
      String text = log.page(number);
      if (number == wanted && at >= 0 && at < text.length()) {
        int end = text.indexOf('\n', at) < 0 ? text.length() : text.indexOf('\n', at) + 1;
        parts.add(new Part("before", screen.write(text.substring(0, at))));
        parts.add(new Part("found", screen.write(text.substring(at, end))));
        text = text.substring(end);
      }
      parts.add(new Part("page-" + number, screen.write(text)));
    }
    return new LogView(log, page, parts);
  }

  public boolean hasEarlier() {
    return page > log.firstPage();
  }

  public boolean hasLater() {
    return page + 1 < log.lastPage();
  }

  public int earlier() {
    return Math.max(log.firstPage(), page - 2);
  }

  public int later() {
    return page + 2;
  }

  public String position() {
    int first = page - log.firstPage() + 1;
    int count = log.lastPage() - log.firstPage() + 1;
    return (first == count ? "Page " + first : "Pages " + first + " and " + (first + 1))
        + " of "
        + count;
  }
}

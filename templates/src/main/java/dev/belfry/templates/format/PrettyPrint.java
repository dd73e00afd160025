package dev.belfry.templates.format;

import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Texts;
import dev.belfry.templates.values.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Python's {@code pprint}: what does not fit on a line gets a line for each item. */
public final class PrettyPrint {
  private static final int WIDTH = 80;
  private static final Pattern WORD = Pattern.compile("(?U)\\S++\\s*+|\\s++");

  private final Budget budget;
  private final Repr repr;
  private final StringBuilder out = new StringBuilder();

  private PrettyPrint(Budget budget) {
    this.budget = budget;
    this.repr = new Repr(budget, true);
  }

  public static String of(Object value, Budget budget) {
    var printer = new PrettyPrint(budget);
    printer.write(value, 0, 0);
    return printer.out.toString();
  }

  /**
   * @param following how many characters must fit behind it on its last line
   */
  private void write(Object value, int column, int following) {
    String flat = repr.of(value);
    List<String> brackets = Repr.bracketsOf(value).orElse(null);
    if (Texts.length(flat) <= WIDTH - column - following
        || (brackets == null && !Values.isText(value))) {
      budget.append(out, flat);
    } else if (brackets == null) {
      text(Values.text(value), column, following);
    } else {
      out.append(brackets.get(0));
      items(value, column + 1, following + brackets.get(1).length());
      out.append(brackets.get(1));
    }
  }

  private void items(Object container, int column, int following) {
    List<Object> items = repr.itemsOf(container);
    for (int index = 0; index < items.size(); index++) {
      budget.append(out, index == 0 ? "" : ",\n" + " ".repeat(column));
      int behind = index == items.size() - 1 ? following : 1;
      if (container instanceof Map<?, ?> && items.get(index) instanceof List<?> pair) {
        String key = repr.of(pair.get(0)) + ": ";
        budget.append(out, key);
        write(pair.get(1), column + Texts.length(key), behind);
      } else {
        write(items.get(index), column, behind);
      }
    }
  }

  /** Long text becomes several strings, which need brackets if nothing else holds them. */
  private void text(String text, int column, int following) {
    int bracket = column == 0 ? 1 : 0;
    int room = WIDTH - column - bracket;
    List<String> strings = new ArrayList<>();
    List<String> lines = Texts.lines(text, true, budget);
    for (int index = 0; index < lines.size(); index++) {
      split(lines.get(index), room, index == lines.size() - 1 ? following + bracket : 0, strings);
    }
    if (strings.size() <= 1) {
      budget.append(out, repr.of(text));
      return;
    }
    for (int index = 0; index < strings.size(); index++) {
      budget.append(out, index == 0 ? "(".repeat(bracket) : "\n" + " ".repeat(column + bracket));
      budget.append(out, repr.of(strings.get(index)));
    }
    out.append(")".repeat(bracket));
  }

  private void split(String line, int room, int following, List<String> strings) {
    int start = 0;
    for (Matcher word = WORD.matcher(line); word.find(); ) {
      int most = room - (word.end() == line.length() ? following : 0);
      if (word.start() > start && Texts.length(repr.of(line.substring(start, word.end()))) > most) {
        strings.add(line.substring(start, word.start()));
        start = word.start();
      }
    }
    strings.add(line.substring(start));
  }
}

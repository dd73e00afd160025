package dev.belfry.console.pages;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * The colour and weight in which a terminal writes. Every colour becomes one of eight, which the
 * style sheet keeps readable on light and on dark.
 */
final class Pen {
  private static final Pattern STYLE_CODE = Pattern.compile("\\e\\[([0-9;:]{0,100})m");
  private static final List<String> COLOURS =
      List.of("grey", "red", "green", "yellow", "blue", "magenta", "cyan", "white");
  private static final List<String> TRAITS = List.of("", "bold", "faint", "italic", "underline");

  /** The classes in force, by what each decides. */
  private final Map<String, String> classes = new TreeMap<>();

  private String style = "";

  String style() {
    return style;
  }

  /** Codes that set no style are passed over. */
  void obey(String code) {
    Matcher match = STYLE_CODE.matcher(code);
    if (match.matches()) {
      Iterator<Integer> numbers =
          Arrays.stream(match.group(1).replace("::", ":").split("[;:]", -1))
              .map(text -> NumberUtils.toInt(text, 0))
              .iterator();
      while (numbers.hasNext()) {
        obey(numbers.next(), numbers);
      }
      style = String.join(" ", classes.values());
    }
  }

  private void obey(int number, Iterator<Integer> rest) {
    String layer = number / 10 == 3 || number / 10 == 9 ? "ink" : "paper";
    switch (number) {
      case 0 -> classes.clear();
      case 1, 2, 3, 4 -> classes.put(TRAITS.get(number), TRAITS.get(number));
      case 22 -> classes.keySet().removeAll(Set.of("bold", "faint"));
      case 23, 24 -> classes.remove(TRAITS.get(number - 20));
      case 38, 48 -> classes.put(layer, layer + "-" + COLOURS.get(nearest(rest)));
      case 39, 49 -> classes.remove(layer);
      default -> {
        if (Set.of(3, 4, 9, 10).contains(number / 10) && number % 10 < 8) {
          classes.put(layer, layer + "-" + COLOURS.get(number % 10));
        }
      }
    }
  }

  /**
   * Reads a colour that is given as red, green and blue, or as one of 256: the 16, then a cube,
   * then greys.
   */
  private static int nearest(Iterator<Integer> rest) {
    if (next(rest) == 2) {
      return nearest(next(rest), next(rest), next(rest));
    }
    int index = next(rest);
    return index < 16
        ? index % 8
        : index < 232
            ? nearest(level((index - 16) / 36), level((index - 16) / 6), level(index - 16))
            : 0;
  }

  private static int nearest(int red, int green, int blue) {
    int half = Math.max(red, Math.max(green, blue)) / 2;
    return (red > half ? 1 : 0) + (green > half ? 2 : 0) + (blue > half ? 4 : 0);
  }

  private static int level(int steps) {
    return steps % 6 == 0 ? 0 : 55 + 40 * (steps % 6);
  }

  private static int next(Iterator<Integer> numbers) {
    return numbers.hasNext() ? numbers.next() : 0;
  }
}

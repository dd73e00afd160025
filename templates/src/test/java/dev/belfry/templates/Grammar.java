package dev.belfry.templates;

import dev.belfry.text.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Composes random text from the forms in a resource. */
public final class Grammar {
  private static final Pattern SYMBOL = Pattern.compile("‹(\\w+)›");

  private final Map<String, List<String>> forms = new HashMap<>();
  private final Map<String, List<String>> simplest = new HashMap<>();

  public Grammar(String resource) {
    for (String line : Resources.text(Grammar.class, "/" + resource).split("\n", -1)) {
      if (!line.isBlank() && !line.startsWith("#")) {
        String symbol = StringUtils.substringBefore(line, ": ");
        List<String> own =
            List.of(StringUtils.substringAfter(line, ": ").replaceAll("⏎", "\n").split(" ¦ ", -1));
        simplest.putIfAbsent(symbol, own);
        forms.computeIfAbsent(symbol, name -> new ArrayList<>()).addAll(own);
      }
    }
  }

  public String compose(String symbol, int depth, Random random) {
    List<String> choices = (depth > 0 ? forms : simplest).get(symbol);
    return SYMBOL
        .matcher(choices.get(random.nextInt(choices.size())))
        .replaceAll(inner -> Matcher.quoteReplacement(compose(inner.group(1), depth - 1, random)));
  }
}

package dev.belfry.text;

import dev.belfry.schemas.AvroJson;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Guesses what a misspelt name was meant to be. */
public final class Spelling {
  private static final int MAX_LISTED = 14;

  private Spelling() {}

  /** The nearest name, or all of them if none is near and they are few. */
  public static Optional<String> hint(String typed, Collection<String> known) {
    String lower = typed.toLowerCase(Locale.ROOT);
    var distance = new LevenshteinDistance(Math.min(3, 1 + typed.length() / 4));
    String nearest = null;
    int least = Integer.MAX_VALUE;
    for (String name : known) {
      int edits = distance.apply(lower, name.toLowerCase(Locale.ROOT));
      if (edits >= 0 && edits < least) {
        nearest = name;
        least = edits;
      }
    }
    if (nearest != null) {
      return Optional.of("did you mean '" + nearest + "'?");
    }
    return known.isEmpty() || known.size() > MAX_LISTED
        ? Optional.empty()
        : Optional.of("use one of " + String.join(", ", known));
  }

  public static boolean isSlipFor(String typed, String name) {
    return new LevenshteinDistance(2).apply(typed.toLowerCase(Locale.ROOT), name) >= 0;
  }

  /** How many letters must be added, dropped or replaced to turn one word into the other. */
  public static int edits(String one, String other) {
    return LevenshteinDistance.getDefaultInstance().apply(one, other);
  }

  /** Matches in any letter case. */
  public static <E extends Enum<E>> E choice(String typed, Collection<E> choices) {
    for (E choice : choices) {
      if (choice.name().equalsIgnoreCase(typed.strip())) {
        return choice;
      }
    }
    throw new InvalidValue(
        "'" + typed + "' is not one of the choices",
        hint(typed, choices.stream().map(AvroJson::word).toList()).orElse(null));
  }

  /** "1 run", "2 runs". */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}

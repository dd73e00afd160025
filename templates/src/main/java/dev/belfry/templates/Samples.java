package dev.belfry.templates;

import dev.belfry.templates.values.Anything;
import java.util.AbstractMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * What is known of a template's context before there is a run.
 *
 * @param guesses by name; one that is not here has no value
 * @param mayHoldNumber whether text at this path is likely to be meant as a number
 */
public record Samples(
    Function<String, Optional<Guess>> guesses, BiPredicate<List<String>, String> mayHoldNumber) {

  /** Text of which nothing more is known. */
  public static final String TEXT = "1";

  public static final Object ANYTHING = Anything.ANY;
  public static final List<Object> ANY_LIST = List.of(ANYTHING);

  /** A mapping that may have any key, each with a value like this one. */
  public static Map<String, Object> anyKeys(Object sample) {
    return new AnyKeys(sample);
  }

  static final class AnyKeys extends AbstractMap<String, Object> {
    private final Object sample;

    private AnyKeys(Object sample) {
      this.sample = sample;
    }

    @Override
    public boolean containsKey(Object key) {
      return true;
    }

    @Override
    public Object get(Object key) {
      return sample;
    }

    @Override
    public Set<Entry<String, Object>> entrySet() {
      return Map.of(TEXT, sample).entrySet();
    }
  }
}

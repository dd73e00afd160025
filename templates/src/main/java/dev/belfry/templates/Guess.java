package dev.belfry.templates;

import dev.belfry.templates.values.Anything;
import dev.belfry.templates.values.Description;
import dev.belfry.templates.values.Encoded;
import dev.belfry.templates.values.Encoding;
import dev.belfry.templates.values.None;
import dev.belfry.templates.values.Undefined;
import dev.belfry.templates.values.Values;
import dev.belfry.templates.values.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an expression will give, as far as that can be known before a run. */
public record Guess(Object value, Certainty certainty, Origin origin) {
  /** In rising order. */
  public enum Certainty {
    /** Only its type is known, and the keys of a mapping. */
    SAMPLE,
    /** It is spelt like this, as a date is. What cannot read this one can read none. */
    TYPICAL,
    EXACT
  }

  public static Guess of(@Nullable Object value, Certainty certainty) {
    return new Guess(Values.of(value), certainty, Origin.TRUSTED);
  }

  static Guess anything(Origin origin) {
    return new Guess(Anything.ANY, Certainty.SAMPLE, origin);
  }

  /** That a sample has nothing somewhere says nothing of the real value. */
  static Guess sample(Object value, Origin origin) {
    return value == None.NONE || Undefined.isMissing(value)
        ? anything(origin)
        : new Guess(value, Certainty.SAMPLE, origin);
  }

  boolean isExact() {
    return certainty == Certainty.EXACT;
  }

  /** One of the two. What needs care where it lands is kept, so that the check still sees it. */
  Guess or(Guess other) {
    Origin both = origin.and(other.origin);
    for (Object either : List.of(value, other.value)) {
      if (either instanceof Words
          || either == Undefined.NO_ELSE
          || Encoded.is(either, Encoding.JOINED)) {
        return sample(either, both);
      }
    }
    boolean areAlike =
        Description.typeOf(value).equals(Description.typeOf(other.value))
            && (Values.isText(value) || Values.isNumber(value));
    return areAlike ? sample(value, both) : anything(both);
  }
}

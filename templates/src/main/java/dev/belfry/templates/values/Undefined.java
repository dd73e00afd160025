package dev.belfry.templates.values;

/**
 * What a missing key or index gives. Only {@code default} and {@code is defined} accept it.
 *
 * @param name how the template spells it, or empty until that is known
 * @param parent what lacks the key
 */
public record Undefined(String name, Object parent, Object key) {
  /** What {@code a if b} gives when b is false. Alone of its kind, it prints, as nothing. */
  public static final Undefined NO_ELSE = new Undefined("an if without else", None.NONE, None.NONE);

  public static Undefined in(Object parent, Object key) {
    return new Undefined("", parent, key);
  }

  /** Whether using this value is an error. */
  public static boolean isMissing(Object value) {
    return value instanceof Undefined && value != NO_ELSE;
  }

  /** The first name stays, since that is where the value went missing. */
  public Undefined named(String spelling) {
    return name.isEmpty() ? new Undefined(spelling, parent, key) : this;
  }
}

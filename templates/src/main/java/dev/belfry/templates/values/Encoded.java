package dev.belfry.templates.values;

/** Text that remembers its encoding. */
public record Encoded(String text, Encoding encoding) {
  public static final Encoded OMITTED = new Encoded("", Encoding.OMITTED);

  public static Encoding of(Object value) {
    return value instanceof Encoded encoded ? encoded.encoding : Encoding.PLAIN;
  }

  public static boolean is(Object value, Encoding encoding) {
    return of(value) == encoding;
  }
}

package dev.belfry.templates.syntax;

/**
 * One word or sign inside a tag.
 *
 * @param text as written, but for a string, whose escapes are resolved
 */
record Token(Kind kind, String text, int start, int end) {
  enum Kind {
    NAME,
    STRING,
    WHOLE,
    DECIMAL,
    SIGN,
    /** What closes the tag. */
    END
  }

  boolean is(String word) {
    return (kind == Kind.NAME || kind == Kind.SIGN) && text.equals(word);
  }
}

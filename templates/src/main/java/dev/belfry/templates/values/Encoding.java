package dev.belfry.templates.values;

/** What a filter has done to text, which the place where it lands need not do again. */
public enum Encoding {
  PLAIN,
  /** Empty text that the template itself holds. In a script it is no word. */
  OMITTED,
  /** Items joined by spaces, which in a script look like several words and are one. */
  JOINED,
  URL,
  /** To be escaped for a URL, all but its slashes. */
  PATH,
  HTML,
  JSON,
  /** HTML that a filter made, such as a link. */
  ELEMENTS,
  /** Escaped text that a later filter changed. */
  ALTERED;

  /**
   * Jinja escapes whatever is added to such text, and never escapes it twice. Belfry refuses those
   * operations rather than give another answer.
   */
  public boolean isMarkup() {
    return this == HTML || this == JSON || this == ELEMENTS || this == ALTERED;
  }
}

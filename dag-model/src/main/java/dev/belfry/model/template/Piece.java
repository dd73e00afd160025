package dev.belfry.model.template;

import dev.belfry.schemas.Json;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a rendered template. Whoever puts the pieces together makes sure that each value
 * stays text.
 */
public sealed interface Piece {
  String text();

  /** What the document's author wrote. */
  record Literal(String text) implements Piece {}

  /**
   * What an expression gave.
   *
   * @param operators whether it came from secrets and vars alone
   * @param lastFilter the filter applied last, which may have encoded it already, or else empty
   */
  record Value(@Nullable Object value, boolean operators, String lastFilter) implements Piece {
    @Override
    public String text() {
      return textOf(value);
    }
  }

  /** Null is empty, and lists and mappings are JSON. */
  static String textOf(@Nullable Object value) {
    if (value instanceof Map<?, ?> || value instanceof Collection<?>) {
      return Json.write(value);
    }
    return value instanceof BigDecimal number
        ? number.toPlainString()
        : Objects.toString(value, "");
  }
}

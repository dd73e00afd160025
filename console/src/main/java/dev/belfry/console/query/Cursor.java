package dev.belfry.console.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import dev.belfry.text.InvalidValue;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/**
 * A place in a list, by the key of a row, and the side of it that is wanted. Rows that come and go
 * elsewhere do not move it.
 */
public record Cursor(Side side, List<Object> key) {
  /** Only the last takes in the row with the key. */
  enum Side {
    AFTER,
    BEFORE,
    UP_TO
  }

  public static Cursor parse(String text) {
    try {
      if (Json.read(new String(Base64.getUrlDecoder().decode(text), UTF_8)) instanceof List<?> parts
          && parts.size() > 1
          && parts.get(0) instanceof String side
          && parts.stream()
              .skip(1)
              .allMatch(
                  part ->
                      part instanceof String || part instanceof Integer || part instanceof Long)) {
        return new Cursor(Side.valueOf(side), List.copyOf(parts.subList(1, parts.size())));
      }
    } catch (IllegalArgumentException | BelfryException e) {
      throw foreign();
    }
    throw foreign();
  }

  static InvalidValue foreign() {
    return new InvalidValue("that is no cursor of this list", "start again from its first page");
  }

  boolean isBackwards() {
    return side != Side.AFTER;
  }

  String text() {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(
            Json.writeBytes(Stream.concat(Stream.of(side.name()), key.stream()).toList()));
  }
}

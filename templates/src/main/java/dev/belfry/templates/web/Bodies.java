package dev.belfry.templates.web;

import static java.util.stream.Collectors.joining;

import dev.belfry.schemas.Json;
import dev.belfry.templates.Piece;
import dev.belfry.templates.values.Encoding;
import dev.belfry.templates.values.Undefined;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Puts a rendered template together as a document of some type. */
public final class Bodies {
  private Bodies() {}

  public static String of(List<Piece> pieces, String contentType) {
    String type = contentType.toLowerCase(Locale.ROOT);
    if (type.contains("json")) {
      return json(pieces);
    }
    if (type.contains("x-www-form-urlencoded")) {
      return escaped(pieces, Url::component);
    }
    return type.contains("html") || type.contains("xml") ? html(pieces) : Piece.textOf(pieces);
  }

  public static String html(List<Piece> pieces) {
    return escaped(
        pieces,
        value ->
            value.encoding() == Encoding.HTML || value.encoding() == Encoding.ELEMENTS
                ? value.text()
                : Escapes.html(value.text()));
  }

  /** One string of a JSON document. It is text, unless it is one expression that keeps its type. */
  public static @Nullable Object jsonValue(List<Piece> pieces) {
    return pieces.size() == 1 && pieces.get(0) instanceof Piece.Value only && only.keepsItsType()
        ? Json.read(only.json())
        : Piece.textOf(pieces);
  }

  /** Inside a string a value is escaped, and outside one it is a whole JSON value. */
  private static String json(List<Piece> pieces) {
    var json = new StringBuilder();
    boolean inString = false;
    for (Piece piece : pieces) {
      if (!(piece instanceof Piece.Value value)) {
        json.append(piece.text());
        inString ^=
            StringUtils.countMatches(piece.text().replaceAll("(?s)\\\\.", ""), '"') % 2 == 1;
      } else if (inString) {
        json.append(Escapes.json(value.text()));
      } else {
        json.append(isJsonAlready(value) ? value.text() : value.json());
      }
    }
    return json.toString();
  }

  /** As in {@code {{ ',' if not loop.last }}}, the author's own punctuation is structure. */
  private static boolean isJsonAlready(Piece.Value value) {
    return value.encoding() == Encoding.JSON
        || value.value() == Undefined.NO_ELSE
        || (value.text().strip().equals(",") && !value.origin().isData());
  }

  private static String escaped(List<Piece> pieces, Function<Piece.Value, String> escape) {
    return pieces.stream()
        .map(piece -> piece instanceof Piece.Value value ? escape.apply(value) : piece.text())
        .collect(joining());
  }
}

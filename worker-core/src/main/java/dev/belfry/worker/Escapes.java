package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.schemas.Json;
import java.net.URLEncoder;
import java.util.regex.Pattern;

/** Keeps a value as text in each place where it can land. */
public final class Escapes {
  private Escapes() {}

  static String url(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
  }

  /** Safe in an element, and in an attribute under either quote. */
  public static String html(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }

  /** The inside of a JSON string. */
  static String json(String text) {
    String quoted = Json.write(text);
    return quoted.substring(1, quoted.length() - 1);
  }

  static String oneLine(String text) {
    return text.replaceAll("[\\p{Cc}\\u2028\\u2029]+", " ");
  }

  /** Percent-encodes whatever matches. */
  static String percent(String text, Pattern unsafe) {
    return unsafe.matcher(text).replaceAll(match -> url(match.group()));
  }
}

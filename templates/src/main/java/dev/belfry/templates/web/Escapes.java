package dev.belfry.templates.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.schemas.Json;
import dev.belfry.text.InvalidValue;
import java.net.IDN;
import java.net.URLEncoder;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Spells text for each place where it can land. */
public final class Escapes {
  /** A code that colours a terminal, moves its cursor or names its window. */
  public static final Pattern TERMINAL_CODE =
      Pattern.compile("\\e(\\[[0-?]*+[ -/]*+[@-~]|][^\\a\\e\\n]*+(\\a|\\e\\\\)?|[ -/]*+[0-~])");

  private Escapes() {}

  public static String withoutTerminalCodes(String text) {
    return TERMINAL_CODE.matcher(text).replaceAll("");
  }

  public static String url(String text) {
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
  public static String json(String text) {
    String quoted = Json.write(text);
    return quoted.substring(1, quoted.length() - 1);
  }

  public static String oneLine(String text) {
    return text.replaceAll("[\\p{Cc}\\u2028\\u2029]+", " ");
  }

  /** An international domain in Punycode. */
  public static String domain(String name) {
    // Java follows the older standard, which would turn these into the letters of another domain.
    if (StringUtils.containsAny(name, "ßς\u200c\u200d")) {
      throw new InvalidValue("a domain with ß or ς can be read in two ways", "write its xn-- form");
    }
    return IDN.toASCII(name);
  }

  /** Percent-encodes whatever matches. */
  public static String percent(String text, Pattern unsafe) {
    return unsafe.matcher(text).replaceAll(match -> url(match.group()));
  }
}

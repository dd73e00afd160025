package dev.belfry.templates.web;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.belfry.templates.Piece;
import dev.belfry.templates.values.Encoding;
import dev.belfry.text.InvalidValue;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Puts a rendered template together as a URL. Before the query, what the worker's operator set may
 * be any part of it, or all. Every other value is one segment or one parameter.
 */
public final class Url {
  private static final Pattern NOT_IN_A_URL =
      Pattern.compile("[^\\w.~:/?#\\[\\]@!$&'()*+,;=%-]+|%(?!\\p{XDigit}{2})");
  private static final Pattern SCHEME = Pattern.compile("(?i)https?://");
  private static final Pattern PARTS = Pattern.compile("(?is)(https?://)([^/?#]*@)?([^/?#]+)(.*)");
  private static final Pattern HOST =
      Pattern.compile("(\\[[\\p{XDigit}:.]+]|[\\w.-]+)(:\\d{1,5})?");
  private static final Pattern DOT_SEGMENT = Pattern.compile("(?i)/(\\.|%2e){1,2}(?![^/?#])");
  private static final String ONLY_OPERATORS =
      "only a secret or a var may be a whole URL, or its start";

  private Url() {}

  /** Its errors never quote the URL, which may be a secret. */
  public static URI of(List<Piece> pieces) {
    Matcher parts = PARTS.matcher(text(pieces));
    if (parts.matches()) {
      try {
        String host =
            Arrays.stream(parts.group(3).split(":", -1)).map(Escapes::domain).collect(joining(":"));
        if (HOST.matcher(host).matches()) {
          String user = StringUtils.chop(requireNonNullElse(parts.group(2), ""));
          return new URI(
              parts.group(1).toLowerCase(Locale.ROOT)
                  + (user.isEmpty()
                      ? ""
                      : Escapes.percent(user, NOT_IN_A_URL).replace("@", "%40") + "@")
                  + host
                  + Escapes.percent(parts.group(4), NOT_IN_A_URL)
                      .replace("[", "%5B")
                      .replace("]", "%5D"));
        }
      } catch (URISyntaxException | IllegalArgumentException e) {
        // The same message serves.
      }
    }
    throw new InvalidValue("the url is no http or https URL once it is rendered", ONLY_OPERATORS);
  }

  /** The URL as far as the values go, for people to read. */
  public static String text(List<Piece> pieces) {
    var url = new StringBuilder();
    var data = new BitSet();
    int lastOfUser = lastOfUser(pieces);
    boolean inQuery = false;
    for (int index = 0; index < pieces.size(); index++) {
      int start = url.length();
      if (!(pieces.get(index) instanceof Piece.Value value)) {
        url.append(pieces.get(index).text());
      } else if (value.text().equals(Piece.MASK) && value.origin().isSecret()) {
        url.append(Piece.MASK);
      } else if (!value.origin().isData() && !inQuery && index > lastOfUser) {
        url.append(value.text().strip());
      } else {
        boolean mayBePath = value.encoding() == Encoding.PATH && !inQuery && index > lastOfUser;
        url.append(mayBePath ? path(value, url) : component(value));
        data.set(start, url.length());
      }
      inQuery |= url.indexOf("?", start) >= 0;
    }
    refuseDotSegments(url.toString(), data);
    return url.toString().strip();
  }

  /** Refuses what no values in the place of these samples could make into a URL. */
  public static void checkSamples(List<Piece> pieces) {
    List<Piece> shown =
        pieces.stream()
            .dropWhile(piece -> piece instanceof Piece.Literal && piece.text().isBlank())
            .toList();
    if (!shown.isEmpty() && shown.get(0) instanceof Piece.Value first) {
      if (first.origin().isData()) {
        throw new InvalidValue(
            "it begins with " + first + ", which would let a run choose the server",
            ONLY_OPERATORS + "; write https:// and the host, and add a path with | path");
      }
    } else if (shown.stream().noneMatch(Piece.Value.class::isInstance)) {
      try {
        of(shown);
      } catch (InvalidValue e) {
        throw notAUrl(shown);
      }
    } else if (!SCHEME.matcher(shown.get(0).text().strip()).lookingAt()
        && !shown.get(0).text().strip().equalsIgnoreCase("http")) {
      throw notAUrl(shown.subList(0, 1));
    }
  }

  private static InvalidValue notAUrl(List<Piece> pieces) {
    return new InvalidValue(
        "'" + Piece.textOf(pieces) + "' is no URL",
        "start it with https:// or http://, and a host");
  }

  static String component(Piece.Value value) {
    return value.encoding() == Encoding.URL ? value.text() : Escapes.url(value.text());
  }

  /** Straight after the host it must begin with a slash, or it would be part of the host's name. */
  private static String path(Piece.Value value, StringBuilder before) {
    String path = Escapes.url(value.text()).replace("%2F", "/");
    return before.indexOf("/", before.indexOf("//") + 2) < 0 && !path.startsWith("/")
        ? "/" + path
        : path;
  }

  /** The index of the piece with the author's {@code @} that ends a user and a password, or -1. */
  private static int lastOfUser(List<Piece> pieces) {
    int found = -1;
    for (int index = 0; index < pieces.size(); index++) {
      if (index == 0 && !SCHEME.matcher(pieces.get(0).text().stripLeading()).lookingAt()) {
        break;
      }
      if (pieces.get(index) instanceof Piece.Literal literal) {
        String text =
            index == 0 ? StringUtils.substringAfter(literal.text(), "//") : literal.text();
        String authority = text.split("[/?#]", 2)[0];
        found = authority.contains("@") ? index : found;
        if (authority.length() < text.length()) {
          break;
        }
      } else if (index == 0) {
        break;
      }
    }
    return found;
  }

  private static void refuseDotSegments(String url, BitSet data) {
    for (Matcher dots = DOT_SEGMENT.matcher(StringUtils.substringBefore(url, "?")); dots.find(); ) {
      if (!data.get(dots.start() + 1, dots.end()).isEmpty()) {
        throw new InvalidValue(
            "'" + dots.group().substring(1) + "' cannot be a segment of a URL's path");
      }
    }
  }
}

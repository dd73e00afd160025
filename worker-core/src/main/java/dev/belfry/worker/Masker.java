package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import dev.belfry.templates.Piece;
import dev.belfry.templates.web.Escapes;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hides secrets in text, also in the encodings that Belfry and common tools give them. */
final class Masker {
  /** A shorter part of a secret would match by chance. */
  static final int MIN_PART = 8;

  private static final int MAX_HELD = 100_000;
  private static final Pattern SPECIAL_TO_BASH =
      Pattern.compile("[ !\"$&'()*,;<>?\\[\\\\\\]^`{|}]");
  private static final Pattern NOT_ASCII = Pattern.compile("[^\\x00-\\x7f]");

  /** Each spelling, with the name of its secret. */
  private final Map<String, String> hidden = new ConcurrentHashMap<>();

  private String held = "";

  void add(String name, String secret) {
    if (!secret.isBlank() && !hidden.containsKey(secret)) {
      addSpellings(name, secret);
      partsOfJson(secret.strip())
          .filter(part -> part.length() >= MIN_PART)
          .forEach(part -> addSpellings(name, part));
    }
  }

  private void addSpellings(String name, String secret) {
    String json = Escapes.json(secret);
    Stream<String> whole =
        Stream.of(
            secret,
            secret.strip(),
            json,
            json.replace("/", "\\/"),
            inAscii(json, HexFormat.of()),
            inAscii(json, HexFormat.of().withUpperCase()),
            URLEncoder.encode(secret, UTF_8),
            Escapes.url(secret),
            Escapes.url(secret).replace("%2F", "/").replace("%7E", "~"),
            Escapes.html(secret),
            // As printf %q, Python's shlex.quote and its repr spell it.
            SPECIAL_TO_BASH.matcher(secret).replaceAll("\\\\$0"),
            secret.replace("'", "'\"'\"'"),
            secret.replace("\\", "\\\\").replace("'", "\\'"),
            secret.replace("'", "'\\''"));
    // A server may echo only the path of a webhook's URL, and a tool only one line of a key.
    Stream<String> parts =
        Stream.of(
                secret.lines(),
                Stream.of(secret.replaceFirst("^\\w+://[^/]*", "")),
                inBase64(secret))
            .flatMap(Function.identity())
            .map(String::strip)
            .filter(part -> part.length() >= MIN_PART);
    Stream.concat(whole, parts)
        .filter(spelling -> !spelling.isBlank())
        .forEach(spelling -> hidden.putIfAbsent(spelling, name));
  }

  /** As Python and Jackson write JSON that must be ASCII. */
  private static String inAscii(String json, HexFormat digits) {
    if (!NOT_ASCII.matcher(json).find()) {
      return json;
    }
    return json.chars()
        .mapToObj(
            unit ->
                unit < 0x80 ? Character.toString(unit) : "\\u" + digits.toHexDigits((char) unit))
        .collect(joining());
  }

  /** A key file is printed compactly, or a field at a time. */
  private static Stream<String> partsOfJson(String secret) {
    if (!secret.startsWith("{") && !secret.startsWith("[")) {
      return Stream.empty();
    }
    try {
      Object json = Json.read(secret);
      return Stream.concat(Stream.of(Json.write(json)), stringsIn(json));
    } catch (BelfryException notJson) {
      return Stream.empty();
    }
  }

  private static Stream<String> stringsIn(@Nullable Object json) {
    if (json instanceof Map<?, ?> map) {
      return map.values().stream().flatMap(Masker::stringsIn);
    }
    if (json instanceof List<?> items) {
      return items.stream().flatMap(Masker::stringsIn);
    }
    return json instanceof String text ? Stream.of(text) : Stream.empty();
  }

  /**
   * Alone, and at each of the three alignments that it can have inside other text, as in {@code
   * user:password}.
   */
  private static Stream<String> inBase64(String secret) {
    Base64.Encoder encoder = Base64.getEncoder().withoutPadding();
    return Stream.of("", "_", "__")
        .flatMap(
            before -> {
              byte[] bytes = (before + secret).getBytes(UTF_8);
              String own = encoder.encodeToString(bytes).substring((before.length() * 8 + 5) / 6);
              return Stream.of(
                  own, own.substring(0, own.length() - (bytes.length % 3 == 0 ? 0 : 1)));
            });
  }

  /** The name of a secret that the text holds. */
  Optional<String> secretIn(String text) {
    return hidden.entrySet().stream()
        .filter(entry -> text.contains(entry.getKey()))
        .map(Map.Entry::getValue)
        .sorted()
        .findFirst();
  }

  /** Which characters belong to a secret. */
  BitSet find(String text) {
    var found = new BitSet();
    for (String secret : hidden.keySet()) {
      for (int at = text.indexOf(secret);
          at >= 0;
          at = text.indexOf(secret, at + secret.length())) {
        found.set(at, at + secret.length());
      }
    }
    return found;
  }

  /** The stretches that {@link #mask} would hide. */
  Set<String> stretchesIn(String text) {
    BitSet found = find(text);
    Set<String> stretches = new LinkedHashSet<>();
    for (int at = found.nextSetBit(0); at >= 0; at = found.nextSetBit(found.nextClearBit(at))) {
      stretches.add(text.substring(at, found.nextClearBit(at)));
    }
    return stretches;
  }

  String mask(String text) {
    return masked(text, find(text));
  }

  private static String masked(String text, BitSet found) {
    var masked = new StringBuilder();
    int done = 0;
    for (int at = found.nextSetBit(0); at >= 0; at = found.nextSetBit(done)) {
      masked.append(text, done, at).append(Piece.MASK);
      done = found.nextClearBit(at);
    }
    return done == 0 ? text : masked.append(text, done, text.length()).toString();
  }

  /** For a stream: holds back an ending that the next piece could make into a secret. */
  synchronized String maskMore(String piece) {
    if (hidden.isEmpty()) {
      return piece;
    }
    String text = held + piece;
    int safe =
        hidden.keySet().stream()
            .mapToInt(secret -> startOfUnfinished(secret, text))
            .min()
            .orElseThrow();
    // A short secret that lies across the cut is held back whole, unless the text is nothing but
    // secrets.
    BitSet found = find(text);
    int whole = found.get(safe) ? found.previousClearBit(safe) + 1 : safe;
    int cut = safe - whole > MAX_HELD ? safe : whole;
    held = text.substring(cut);
    return masked(text.substring(0, whole), found.get(0, whole)) + (cut == whole ? "" : Piece.MASK);
  }

  synchronized String rest() {
    String rest = mask(held);
    held = "";
    return rest;
  }

  private static int startOfUnfinished(String secret, String text) {
    int at = text.indexOf(secret.charAt(0), Math.max(0, text.length() - secret.length() + 1));
    while (at >= 0 && !secret.regionMatches(0, text, at, text.length() - at)) {
      at = text.indexOf(secret.charAt(0), at + 1);
    }
    return at < 0 ? text.length() : at;
  }
}

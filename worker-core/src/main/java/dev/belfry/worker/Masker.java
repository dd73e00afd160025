package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.schemas.Json;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Hides secrets in text, also in the encodings that Belfry and common tools give them. */
final class Masker {
  private static final String MASK = "***";
  private static final int SHORTEST_PART = 8;

  /** Longest first, so that a secret that contains another is hidden whole. */
  private final NavigableSet<String> hidden =
      new ConcurrentSkipListSet<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  private final StringBuilder held = new StringBuilder();

  void add(String secret) {
    if (secret.isBlank()) {
      return;
    }
    String json = Json.write(secret);
    hidden.addAll(
        List.of(
            secret,
            secret.strip(),
            json.substring(1, json.length() - 1),
            URLEncoder.encode(secret, UTF_8),
            Escapes.url(secret),
            Escapes.html(secret),
            secret.replace("'", "'\\''")));
    // A server may echo only the path of a webhook's URL, and a tool only one line of a key.
    Stream.of(secret.lines(), Stream.of(secret.replaceFirst("^\\w+://[^/]*", "")), inBase64(secret))
        .flatMap(Function.identity())
        .map(String::strip)
        .filter(part -> part.length() >= SHORTEST_PART)
        .forEach(hidden::add);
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

  String mask(String text) {
    String masked = text;
    for (String secret : hidden) {
      masked = masked.replace(secret, MASK);
    }
    return masked;
  }

  /** For a stream: holds back an ending that the next piece could make into a secret. */
  synchronized String maskMore(String piece) {
    if (hidden.isEmpty()) {
      return piece;
    }
    String text = mask(held + piece);
    int safe = Math.max(0, text.length() - hidden.first().length() + 1);
    while (safe < text.length() && !beginsSecret(text, safe)) {
      safe++;
    }
    held.replace(0, held.length(), text.substring(safe));
    return text.substring(0, safe);
  }

  synchronized String rest() {
    String rest = held.toString();
    held.setLength(0);
    return rest;
  }

  private boolean beginsSecret(String text, int from) {
    return hidden.stream()
        .anyMatch(secret -> secret.regionMatches(0, text, from, text.length() - from));
  }
}

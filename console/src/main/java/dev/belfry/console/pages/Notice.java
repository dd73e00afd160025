package dev.belfry.console.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.commands.Verdict;
import java.util.Base64;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/**
 * What came of a command, for the next page to say once. It travels in a cookie, since a link must
 * not be able to put words there.
 */
public record Notice(Verdict verdict, String text) {
  private static final int MAX_LENGTH = 600;

  String toCookie() {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString((verdict + " " + StringUtils.abbreviate(text, MAX_LENGTH)).getBytes(UTF_8));
  }

  static Optional<Notice> fromCookie(String cookie) {
    try {
      String text = new String(Base64.getUrlDecoder().decode(cookie), UTF_8);
      return Optional.of(
          new Notice(
              Verdict.valueOf(StringUtils.substringBefore(text, " ")),
              StringUtils.substringAfter(text, " ")));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  public String heading() {
    return verdict == Verdict.APPLIED
        ? "Done"
        : verdict == Verdict.UNCHANGED ? "Nothing changed" : "Refused";
  }

  public String tone() {
    return verdict == Verdict.APPLIED
        ? "success"
        : verdict == Verdict.UNCHANGED ? "queued" : "failed";
  }
}

package dev.belfry.worker;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaskerTest {
  private final Masker masker = new Masker();

  @Test
  void aKeyFileIsHiddenWholeAndAFieldAtATime() {
    masker.add("KEY", "{\n  \"id\": 7,\n  \"key\": \"-----BEGIN\\nMIIEvQIBADAN\\n\"\n}");

    assertThat(masker.mask("{\"id\":7,\"key\":\"-----BEGIN\\nMIIEvQIBADAN\\n\"} MIIEvQIBADAN 7"))
        .isEqualTo("*** *** 7");
  }

  @Test
  void aSecretIsHiddenInJsonThatIsAllAscii() {
    masker.add("PW", "pä/😀");

    assertThat(masker.mask("p\\u00e4/\\ud83d\\ude00 p\\u00E4/\\uD83D\\uDE00 pä\\/😀"))
        .isEqualTo("*** *** ***");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a/b%2B%24%27%22", "a/b+\\$\\'\\\"", "a/b+$'\"'\"'\"", "a/b+$\\'\""})
  void aSecretIsHiddenAsBashAndPythonQuoteIt(String quoted) {
    masker.add("PW", "a/b+$'\"");

    assertThat(masker.mask(quoted)).isEqualTo("***");
  }

  @Test
  void aStreamHidesWhatTheWholeTextWouldHoweverItIsCut() {
    List.of("aab", "aabcc", "cd").forEach(secret -> masker.add(secret, secret));
    var random = new Random(3);
    for (int round = 0; round < 2000; round++) {
      String text =
          random
              .ints(20, 'a', 'f')
              .mapToObj(Character::toString)
              .collect(joining())
              .replace("e", "aabc");
      var streamed = new StringBuilder();
      for (int at = 0, next; at < text.length(); at = next) {
        next = Math.min(text.length(), at + 1 + random.nextInt(4));
        streamed.append(masker.maskMore(text.substring(at, next)));
      }

      assertThat((streamed + masker.rest()).replaceAll("\\*+", "*"))
          .as(text)
          .isEqualTo(masker.mask(text).replace("***", "*"));
    }
  }
}

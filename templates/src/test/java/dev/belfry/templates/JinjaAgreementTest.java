package dev.belfry.templates;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belfry.schemas.Json;
import dev.belfry.text.InvalidValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random templates give what Jinja2 gives, or are refused before they run. */
class JinjaAgreementTest {
  private static final long SEED = Long.getLong("seed", 20260308);
  private static final int TEMPLATES = Integer.getInteger("templates", 6000);

  @TempDir Path folder;

  @Test
  void eachRandomTemplateAgreesOrIsRefused() throws Exception {
    var grammar = new Grammar("templates.grammar");
    var random = new Random(SEED);
    List<String> sources =
        IntStream.range(0, TEMPLATES)
            .mapToObj(index -> grammar.compose("template", 2 + index % 4, random))
            .toList();
    List<String> answers = askJinja(sources);

    List<String> disagreements = new ArrayList<>();
    int answered = 0;
    int agreed = 0;
    for (int index = 0; index < sources.size(); index++) {
      String source = sources.get(index);
      Object expected = ((List<?>) Json.read(answers.get(index))).get(0);
      answered += expected == null ? 0 : 1;
      if (failureOf(() -> Templates.check(source)).isPresent()) {
        continue;
      }
      Optional<String> failure = failureOf(() -> Templates.render(source));
      String text = failure.isPresent() ? null : Templates.render(source);
      if (!Objects.equals(text, expected)) {
        disagreements.add(
            source
                + "\n  Jinja: "
                + answers.get(index)
                + "\n  Belfry: "
                + failure.orElse(Json.write(text)));
      }
      agreed += text == null ? 0 : 1;
    }
    disagreements.sort(Comparator.comparingInt(String::length));
    assertThat(String.join("\n", disagreements.stream().limit(25).toList()))
        .as("seed %d", SEED)
        .isEmpty();
    assertThat(agreed).as("templates that were not refused").isGreaterThan(answered * 95 / 100);
  }

  private static Optional<String> failureOf(Runnable work) {
    try {
      work.run();
      return Optional.empty();
    } catch (InvalidValue e) {
      assertThat(e.getMessage()).doesNotContain("java.", "Exception", "<>");
      return Optional.of(e.getMessage());
    }
  }

  private List<String> askJinja(List<String> sources) throws Exception {
    boolean hasJinja =
        new ProcessBuilder("bash", "-c", "python3 -c 'import jinja2'").start().waitFor() == 0;
    assumeTrue(hasJinja || System.getenv("CI") != null, "Python with Jinja2 is not installed");
    Path input = folder.resolve("templates.jsonl");
    Files.write(
        input,
        Stream.concat(Stream.of(Templates.PARAMS), sources.stream().map(Json::write)).toList());
    Process jinja =
        new ProcessBuilder("python3", "-X", "utf8", "-W", "ignore", "src/test/resources/oracle.py")
            .redirectInput(input.toFile())
            .redirectErrorStream(true)
            .start();
    List<String> answers = jinja.inputReader(UTF_8).lines().toList();
    assertThat(jinja.waitFor()).as("%s", answers.get(answers.size() - 1)).isZero();
    return answers;
  }
}

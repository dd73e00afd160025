package dev.belfry.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the examples in the manual. */
class ManualTest {
  private static final Pattern SLOTS = Pattern.compile("# After (\\S+): (.*)");

  @TempDir Path folder;

  static Stream<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
      return Stream.concat(
          Stream.of(Path.of("../README.md")),
          docs.filter(file -> file.toString().endsWith(".md")).sorted().toList().stream());
    }
  }

  static Stream<String> examples() throws IOException {
    List<String> examples = new ArrayList<>();
    for (Path page : pages().toList()) {
      Pattern.compile("(?s)```yaml\n(.*?)```")
          .matcher(Files.readString(page))
          .results()
          .forEach(block -> examples.add(block.group(1)));
    }
    return examples.stream();
  }

  @ParameterizedTest
  @MethodSource("examples")
  void anExampleDoesWhatItSays(String example) throws IOException {
    boolean isScenario = example.startsWith("from:");
    Path file =
        Files.writeString(
            folder.resolve("example.yaml"),
            example
                + (isScenario || example.startsWith("dag_id:")
                    ? ""
                    : "dag_id: d\ntasks: {a: {noop: true}}\n"));
    Invocation checked = Invocation.of(isScenario ? "simulate" : "validate", file);
    assertThat(checked.status()).as(checked.err()).isZero();
    Matcher slots = SLOTS.matcher(example);
    if (slots.find()) {
      Stream<String> rows =
          Invocation.of(
                  "next",
                  file,
                  "--after",
                  slots.group(1),
                  "--count",
                  slots.group(2).split(", ", -1).length)
              .out()
              .lines()
              .skip(2);
      assertThat(
              rows.map(row -> row.split(" +", -1))
                  .map(
                      cells -> {
                        String slot = cells[1] + " " + cells[2].substring(0, 5);
                        String due = cells[4] + " " + cells[5].substring(0, 5);
                        return slot + (due.equals(slot) ? "" : " due " + due);
                      })
                  .collect(joining(", ")))
          .isEqualTo(slots.group(2));
    }
  }

  private static String anchorOf(String heading) {
    return heading.replaceAll("[^\\w -]", "").strip().replace(' ', '-').toLowerCase(Locale.ROOT);
  }

  @ParameterizedTest
  @MethodSource("pages")
  void itsLinksLeadSomewhere(Path page) throws IOException {
    for (MatchResult link :
        Pattern.compile("]\\(([^)#:]+)(?:#([^)]+))?\\)")
            .matcher(Files.readString(page))
            .results()
            .toList()) {
      Path target = page.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(
                Files.readAllLines(target).stream()
                    .filter(line -> line.startsWith("#"))
                    .map(ManualTest::anchorOf))
            .contains(link.group(2));
      }
    }
  }
}

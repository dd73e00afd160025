package dev.belfry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuggestionsTest {
  @ParameterizedTest
  @CsvSource({
    "test, run simulate validate",
    "unpause, resume",
    "Deploy, publish",
    "pubilsh, publish",
    "valdate, validate",
    "sim, simulate",
    "log, logs",
    "delte, delete",
    "cancle, cancel",
    "rm, delete",
    "clean, ''",
    "del, ''",
    "select, ''",
    "make, ''",
    "mask, ''",
    "nonsense, ''"
  })
  void aCommandIsNearInSpellingOrMeaning(String typed, String expected) {
    Set<String> known = new LinkedHashSet<>(Belfry.withAllCommands().getSubcommands().keySet());
    known.add("run");
    assertThat(String.join(" ", Suggestions.commands(typed, known))).isEqualTo(expected);
  }

  @Test
  void aCommandIsShownWithWhatItDoes() {
    assertThat(Invocation.of("test", "d.yaml").err())
        .contains("Did you mean `belfry validate`? Check DAG documents", "`belfry simulate`")
        .doesNotContain("delete");
    assertThat(Invocation.of("dead-letters", "rerty").err())
        .contains("Did you mean `belfry dead-letters retry`?");
  }

  @Test
  void anOptionIsNearInSpelling() {
    assertThat(Invocation.of("publish", "d.yaml", "--dryrun").err())
        .contains("Did you mean --dry-run?");
    assertThat(Invocation.of("publish", "d.yaml", "--print").err()).doesNotContain("--prune");
  }
}

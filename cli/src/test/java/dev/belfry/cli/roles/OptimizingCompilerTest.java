package dev.belfry.cli.roles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.schemas.Resources;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class OptimizingCompilerTest {
  @Test
  void theJvmTakesTheDirectives() {
    assertThat(OptimizingCompiler.keepToScheduler()).isTrue();
  }

  /** One that matches nothing is accepted, and would silently halve the speed. */
  @Test
  void everyPatternNamesCodeThatExists() {
    String directives = Resources.text(OptimizingCompiler.class, "compiler-directives.json");
    assertThat(
            Pattern.compile("\"((?:dev|org)/[\\w/]+?)(/\\*)?\\.\\*\"")
                .matcher(directives)
                .results()
                .map(match -> match.group(1) + (match.group(2) == null ? ".class" : "")))
        .hasSize(11)
        .allMatch(name -> getClass().getClassLoader().getResource(name) != null);
  }
}

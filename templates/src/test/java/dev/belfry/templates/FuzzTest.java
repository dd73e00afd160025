package dev.belfry.templates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.templates.values.Budget;
import dev.belfry.text.InvalidValue;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever the text, parsing, checking and rendering end in an answer or in a clear error. */
class FuzzTest {
  private static final List<String> FRAGMENTS =
      List.of(
          ("{{ }} {% %} {# #} ( ) [ ] { } ' \" \\ \\x \\u12 \\N{ | . , : * ** - ~ % = 1e999 99999999999 0x 1. "
                  + "none if else for in is not raw endraw endif set loop params \ud83d é \n %s %( {: {0[")
              .split(" ", -1));

  @Test
  @Timeout(120)
  void damagedTemplatesNeverCrash() {
    var grammar = new Grammar("templates.grammar");
    var random = new Random(Long.getLong("seed", 7));
    int rendered = 0;
    for (int round = 0; round < Integer.getInteger("templates", 30_000); round++) {
      var source = new StringBuilder(grammar.compose("template", 1 + round % 4, random));
      for (int damage = 0; damage <= round % 3; damage++) {
        int at = random.nextInt(source.length() + 1);
        source.replace(at, at + random.nextInt(3), FRAGMENTS.get(random.nextInt(FRAGMENTS.size())));
      }
      survives(source.toString(), Templates::check);
      rendered += survives(source.toString(), Templates::render) ? 1 : 0;
    }
    assertThat(rendered).isPositive();
  }

  private static boolean survives(String source, Consumer<String> work) {
    try {
      work.accept(source);
      return true;
    } catch (InvalidValue e) {
      assertThat(e.getMessage()).as(source).doesNotContain("java.", "Exception");
      return false;
    } catch (RuntimeException | StackOverflowError e) {
      throw new AssertionError(source, e);
    }
  }

  static Stream<String> hostile() {
    return Stream.of(
        "{{ " + "(".repeat(5000) + "1" + ")".repeat(5000) + " }}",
        "{{ " + "[".repeat(5000) + "]".repeat(5000) + " }}",
        "{{ " + "-".repeat(50_000) + "1 }}",
        "{{ " + "not ".repeat(50_000) + "1 }}",
        "{{ 1" + " + 1".repeat(50_000) + " }}",
        "{{ 1" + " or 1".repeat(50_000) + " }}",
        "{{ 1" + " if 1 else 1".repeat(20_000) + " }}",
        "{{ 'a'" + " | upper".repeat(20_000) + " }}",
        "{% if true %}".repeat(5000) + "{% endif %}".repeat(5000),
        "{{ 'x' | center(2000000000) }}",
        "{{ 'x' * 2000000000 }}",
        "{{ [1] * 2000000000 }}",
        "{{ '%2000000000d' % 1 }}",
        "{{ '{:.2000000000f}'.format(1.5) }}",
        "{{ 9 ** (9 ** 9) }}",
        "{{ range(1000000000) | list }}",
        "{{ [1] | batch(2000000000, 0) | list }}",
        "{{ ('x' * 100000).replace('x', 'y' * 100000) }}",
        "{{ ('a\n' * 100000) | indent(100000) }}",
        "{% for x in range(1000000000) %}{% endfor %}",
        "{% for a in range(1000) %}{% for b in range(1000) %}{% for c in range(1000) %}"
            + "{% endfor %}".repeat(3),
        "{% set a = 'xx' %}" + "{% set a = a ~ a %}".repeat(60) + "{{ a }}",
        "{% set a = [1] %}" + "{% set a = [a, a] %}".repeat(60) + "{{ a }}",
        "{% set a = [1] %}{% set b = [1] %}"
            + "{% set a = [a, a] %}{% set b = [b, b] %}".repeat(60)
            + "{{ a == b }}",
        "{% set a = 99 %}" + "{% set a = a * a %}".repeat(60) + "{{ a }}");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("hostile")
  @Timeout(30)
  void whatIsTooLargeIsRefusedBeforeItRunsAndWhenItRuns(String source) {
    assertThatThrownBy(() -> Templates.check(source))
        .isInstanceOf(InvalidValue.class)
        .hasMessageContaining("limit");
    assertThatThrownBy(() -> Templates.render(source))
        .isInstanceOf(InvalidValue.class)
        .hasMessageContaining("limit");
  }

  @Test
  void renderingEndsWhenItsAttemptIsStopped() {
    Template template = Template.parse("{% for a in range(100000) %}{{ a }}{% endfor %}");

    assertThatThrownBy(
            () ->
                template.render(Map.of(), path -> false, new Budget(Budget.MAX_STEPS, () -> true)))
        .hasMessageContaining("the attempt was stopped");
  }
}

package dev.belfry.model.template;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.model.text.InvalidValue;
import dev.belfry.schemas.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateTest {
  private static final Map<String, Object> VALUES =
      Json.readObject(
          """
      {"ds": "2026-01-31", "ts": "2026-01-31T09:05:00+01:00", "run_id": null, "reason": "success", "skipped_range": null,
       "params": {"n": 2, "list": ["a", "b"], "code": "{{ 6 * 7 }}", "my-key": 1.50}}""");

  private static String render(String source) {
    return Template.parse(source).render(VALUES).stream().map(Piece::text).collect(joining());
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      {{ds}} <{{ run_id }}> {{ params.list }} => 2026-01-31 <> ["a","b"]
      {{ params.code }} {{ params.code | upper }} => {{ 6 * 7 }} {{ 6 * 7 }}
      {{ params['my-key'] }} {{ params.n * 3 }} => 1.50 6
      {{ ds | ds_add(-31) }} {{ ds | add_months(1) }} {{ ts | ds_add(params.n) }} => 2025-12-31 2026-02-28 2026-02-02T09:05:00+01:00
      {{ ds | ds_format('%-d %B %Y, week %V') }} {{ ts | ds_format('%H:%M') }} {{ '01/02/26' | ds_format('%d/%m/%y', '%F') }} => 31 January 2026, week 05 09:05 2026-02-01
      {% for item in params.list %}{{ loop.index }}{{ item }}{% endfor %} => 1a2b
      {% set m = {'x': 1} %}{% for k, v in m.items() %}{{ k }}={{ v }}{% endfor %} => x=1
      {% set m = params.n + 1 %}{% if m > 5 %}big{% elif m > 2 %}{{ m }}{% else %}small{% endif %} => 3
      {% if reason == 'skipped_intervals' %}{{ skipped_range.start }}{% endif %}. => .
      {{ params.absent | default('none') }} => none
      {% raw %}{{.ID}}{% endraw %} {# gone #}${#list[@]} {{ 1 }} => {{.ID}} ${#list[@]} 1
      """)
  void renders(String source, String expected) {
    assertThat(render(source)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{{ params.absent }}",
        "{{ params.absent ~ 'z' }}",
        "{% set y = params.absent %}{{ y }}",
        "{% if true %}{{ skipped_range.start }}{% endif %}",
        "{{ 'soon' | ds_add(1) }}",
        "{{ ds.getClass() }}",
        "{{ ds | render }}",
        "{% if %}",
        "{% for x in params.list %}",
        "{% print ds %}"
      })
  void fails(String source) {
    assertThatThrownBy(() -> render(source)).isInstanceOf(InvalidValue.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "outputs.a.n + 1",
        "1+outputs['a'].n",
        "outputs.a.n >= outputs.a.m",
        "params.n + vars.N"
      })
  void textIsNotTakenForANumberUnasked(String expression) {
    assertThatThrownBy(() -> Template.parse("{{ " + expression + " }}"))
        .hasMessageContaining("| int");
  }

  @Test
  void outputsCanBeAddedComparedAndJoinedWhereTheMeaningIsClear() {
    String source =
        "{{ outputs.a.n | int + 1 }} {{ outputs.a.n > 9 }} {{ outputs.a.n|int > outputs.a.m|int }} {{ 'n' + outputs.a.n + '!' }}";

    assertThat(
            Template.parse(source)
                .render(Map.of("outputs", Map.of("a", Map.of("n", "10", "m", "9"))))
                .stream()
                .map(Piece::text)
                .collect(joining()))
        .isEqualTo("11 true true n10!");
  }

  @Test
  void valuesAreKeptApartFromWhatTheAuthorWrote() {
    assertThat(Template.parse("a{% if true %}{{ ds | upper }}{% endif %}b\n").render(VALUES))
        .containsExactly(
            new Piece.Literal("a"),
            new Piece.Value("2026-01-31", false, "upper"),
            new Piece.Literal("b\n"));
  }
}

package dev.belfry.templates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.belfry.text.InvalidValue;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          {{ params.on }} <{{ none }}> {{ params.list }} {{ params.map }} => true <> ["b","a","c"] {"k":"v","n":1}
          {{ params.on ~ none ~ [1] }} => true[1]
          out/{{ params.file.split('.')[0] }} {{ -params.n }} {{ -1 }} => out/report -7 -1
          {{ '{{ 6 * 7 }}' | upper }} => {{ 6 * 7 }}
          {{ {'items': 1}.items }} => 1
          {{ logical_date }} {{ logical_date[:4] }} {{ logical_date - macros.timedelta(days=8) }} => 2026-03-08T23:30:00Z 2026 2026-02-28T23:30:00Z
          {{ logical_date | ds }} {{ logical_date | ds_nodash }} {{ macros.ds_add(ds, -31) }} => 2026-03-08 20260308 2025-12-31
          {{ ds | add_months(1) }} {{ ts | ds_add(params.n) }} {{ ds | ds_add(outputs.a.n) }} => 2026-02-28 2026-02-07T09:05:00+01:00 2026-02-10
          {{ ds | ds_format('%-d %B %Y, week %V %W') }} {{ ts | ds_format('%H:%M %s') }} => 31 January 2026, week 05 04 09:05 1769846700
          {{ '01/02/26' | ds_format('%d/%m/%y', '%F') }} {{ macros.ds_format(ds, '%Y-%m-%d', '%j') }} => 2026-02-01 031
          {{ outputs.a.n | int + 1 }} {{ outputs.a.n | int > 9 }} {{ 'n' + outputs.a.n + '!' }} => 11 true n10!
          {{ 'no' | bool }} {{ 'TRUE' | bool }} {{ ('{"a": 1.50}' | fromjson).a }} => false true 1.5
          {{ params.absent.deep | default('none') }} {{ '1,5' | int(0) }} => none 0
          {% raw %}{{.ID}}{% endraw %} {# gone #}${#list[@]} {{ 1 }} => {{.ID}} ${#list[@]} 1
          """)
  void renders(String source, String expected) {
    Templates.check(source);
    assertThat(Templates.render(source)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          {{ params.absent ~ 'z' }} => params.absent, which has no value
          {% set y = params.absent %}{{ y }} => params.absent, which has no value
          {{ params.name.upper }} => add ()
          {{ ds.getClass() }} => no method 'getClass'
          {{ ds | uper }} => did you mean 'upper'
          {{ ds | safe }} => a value always stays text
          {{ ds.strftime('%Y') }} => use logical_date
          {{ ds | int }} => cannot read text as a number
          {{ params.n + params.name }} => params.n + params.name
          {{ outputs.a.n + 1 }} => | int
          {{ outputs.a.n > 9 }} => | int
          {{ outputs.a.n >= outputs.a.m }} => | int
          {{ outputs.a.n == 10 }} => | int
          {{ outputs.a.n == false }} => | bool
          {{ ti.xcom_pull('a') }} => use outputs
          {% set q %}a{% endset %} => no block form
          {{ params.list | map('upper') }} => add | list
          {% if params.on %}{{ params.n.upper() }}{% endif %} => expected text
          {{.ID}} => {% raw %}
          {% for x in params.list %} => endfor
          {% include 'x' %} => include
          """)
  void isRefusedBeforeItRuns(String source, String message) {
    assertThatThrownBy(() -> Templates.check(source))
        .isInstanceOf(InvalidValue.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          {{ params.list[9] }} => nothing at 9 in the list ["b","a","c"]
          {{ params.file | int }} => in {{ params.file | int }}: cannot read the text 'report.2026.csv'
          {{ 1 // (params.n - 7) }} => zero
          {{ params.empty | first }} => params.empty | first
          """)
  void aFaultInAValueNamesTheExpressionAndTheValue(String source, String message) {
    Templates.check(source);
    assertThatThrownBy(() -> Templates.render(source)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{{ secrets.TOKEN | upper | int }}",
        "{% set t = secrets.TOKEN[:5] %}{{ params.map[t] }}",
        "{{ secrets.TOKEN.split('t')[5] }}",
        "{{ ds | ds_format(secrets.TOKEN ~ '%Q') }}",
        "{{ ('{' ~ secrets.TOKEN ~ '}').format() }}",
        "{{ ('%(' ~ secrets.TOKEN ~ ')s') % params.map }}"
      })
  void anErrorQuotesNothingThatIsMadeFromASecret(String source) {
    assertThatThrownBy(() -> Templates.render(source)).message().doesNotContainIgnoringCase("hun");
  }

  @Test
  void valuesAreKeptApartFromWhatTheAuthorWrote() {
    List<Piece> pieces =
        Templates.pieces(
            "a{% if true %}{{ ds }}{% endif %}{{ secrets.TOKEN[1:] }}b\r\n", Templates.CONTEXT);

    assertThat(Piece.masked(pieces))
        .extracting(piece -> piece instanceof Piece.Value, Piece::text)
        .containsExactly(
            tuple(false, "a"),
            tuple(true, "2026-01-31"),
            tuple(true, "***"),
            tuple(false, "b\r\n"));
  }
}

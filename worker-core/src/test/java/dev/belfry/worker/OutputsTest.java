package dev.belfry.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputsTest {
  @TempDir Path folder;
  private Actions actions;

  @BeforeEach
  void prepare() {
    actions = new Actions(folder);
    actions.environment.put("BELFRY_SECRET_DB_USER", "etl");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", " a=b ", "a\nb=c\n", "\n", "a\r\nb\r", "x<<END\nEND", "é\u0001\\n%s", "-n"})
  void theCommandIsRightForAnyValue(String value) {
    for (String firstLine : List.of("", "#!/bin/sh\n")) {
      ActionResult result =
          actions.with(value).shell(firstLine + "set -u; output k {{ params.v }}; output after 1");

      assertThat(result.outputs()).isEqualTo(Map.of("k", value, "after", "1"));
    }
  }

  @Test
  void callsSideBySideDoNotMix() {
    ActionResult result =
        actions.shell("for n in {1..20}; do output k$n \"$(seq 300)\" & done; wait");

    assertThat(result.outputs().values())
        .hasSize(20)
        .allMatch(value -> value.lines().count() == 300);
  }

  @Test
  void theFileTakesBlocksAsWindowsWritesThemToo() {
    assertThat(
            actions
                .shell(
                    "printf 'a<<E\\n1\\n2\\nE\\nb<<E\\r\\n3\\r\\n4\\r\\nE\\r\\n' > $BELFRY_OUTPUT")
                .outputs())
        .isEqualTo(Map.of("a", "1\n2", "b", "3\n4"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          echo "blob=$(head -c 70 /dev/zero | base64 | tr -d '\\n' | fold -w 76)" >> $BELFRY_OUTPUT => write output KEY
          printf 'files=s3://b/dt=1\\ns3://b/dt=2\\n' >> $BELFRY_OUTPUT => write output KEY
          printf 'a<<END\\n1\\n' >> $BELFRY_OUTPUT => no line 'END' ends
          printf 'a=\\xff' >> $BELFRY_OUTPUT => not UTF-8
          output k two words => usage: output KEY VALUE
          """)
  void whatWouldArriveInPartFailsTheTask(String script, String error) {
    assertThat(actions.shell(script).error()).contains(error);
  }

  @Test
  void anOutputWithASecretReachesTheNextTaskWholeAndIsShownNowhere() {
    String old = Seal.newKey();
    actions.config.put(Seal.SETTING, old);
    ActionResult first =
        actions.shell("output etl_path /data/{{ secrets.DB_USER }}/out.csv; output rows 3");
    assertThat(first.outputs()).isEqualTo(Map.of("etl_path", "/data/***/out.csv", "rows", "3"));
    assertThat(first.sealed()).containsOnlyKeys("etl_path");

    actions.passOn(first);
    actions.config.put(Seal.SETTING, Seal.newKey() + ", " + old);
    ActionResult second =
        actions.shell(
            "[ {{ outputs.up.etl_path }} = /data/e'tl'/out.csv ]; echo {{ outputs.up.etl_path }}; output again {{ outputs.up.etl_path | upper }}");

    assertThat(second.error()).isNull();
    assertThat(actions.log).hasToString("/data/***/out.csv\n");
    assertThat(second.outputs()).containsEntry("again", "***");
    assertThat(actions.shown.toString()).doesNotContainIgnoringCase("etl");
  }

  @Test
  void withoutTheKeyTheAttemptFailsAndSaysWhy() {
    String script = "output path /data/{{ secrets.DB_USER }}; output rows 3";
    assertThat(actions.shell(script).error()).contains("'path'", "secret DB_USER", "values.key");

    actions.config.put(Seal.SETTING, Seal.newKey());
    actions.passOn(actions.shell(script));
    actions.config.put(Seal.SETTING, Seal.newKey());

    assertThat(actions.shell("echo {{ outputs.up.path }}").error())
        .contains("outputs.up.path", "values.key");
    assertThat(actions.shell("echo {{ outputs.up.rows }}").error()).isNull();
  }
}

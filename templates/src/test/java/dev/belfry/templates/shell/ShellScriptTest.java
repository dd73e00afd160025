package dev.belfry.templates.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.templates.Grammar;
import dev.belfry.templates.Templates;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShellScriptTest {
  private static final List<String> FRAGMENTS =
      List.of(
          " ",
          "  ",
          "'",
          "\"",
          "\\",
          "$(touch ran)",
          "`touch ran`",
          "*",
          "?",
          "[a]",
          "${HOME}",
          "$1",
          ";",
          "&",
          "|",
          ")",
          "}",
          "#",
          "~",
          "!",
          "\nE\n",
          "\t",
          "é😀",
          "\u0001",
          "\r",
          "-n",
          "%s",
          "{a,b}");

  @TempDir Path folder;

  @Test
  void bashGetsEachAwkwardValueWholeInRandomConstructs() throws Exception {
    var grammar = new Grammar("scripts.grammar");
    var random = new Random(Long.getLong("seed", 11));
    Files.createFile(folder.resolve("a"));
    for (int round = 0; round < Integer.getInteger("scripts", 600); round++) {
      String source = grammar.compose("script", 2 + round % 5, random).replace("V", "{{ v }}");
      // A substitution drops the line breaks at the end, and <<- the tabs at the start.
      String value =
          round % 20 == 0
              ? ""
              : random
                  .ints(4, 0, FRAGMENTS.size())
                  .mapToObj(FRAGMENTS::get)
                  .collect(joining("", "", "."));

      assertThat(run(source, value)).as("%s\nwith %s", source, value).isEqualTo("<" + value + ">");
    }
    assertThat(folder.resolve("ran")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          echo ${{ v }} "\\{{ v }}" $(( {{ v }} + 1 )) $[{{ v }}] => $3 \\3 4 3
          echo {1..{{ v }}} x{0..6..{{ v }}} {a,{{ v }}} => 1 2 3 x0 x3 x6 a 3
          s=abcdef; echo ${s:{{ v }}} ${s:1:{{ v }}} "${e:-'{{ v }}'}" => def bcd '3'
          printf '<%s>' {{ '--full' if v == 'x' else '' }} {{ v[:0] }} {{ [v, 'a b'] | words }} => <><3><a b>
          [[ {{ '' }} == '' ]] && echo "{{ [1, 2] | join(' ') }}" => 1 2
          """)
  void whatSurroundsAValueKeepsItsMeaning(String source, String printed) throws Exception {
    assertThat(run(source, "3").strip()).isEqualTo(printed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          for t in {{ params.list | join(' ') }}; do :; done => write | words
          ls {{ '--limit ' ~ params.n if params.on else '' }} => between {% if
          echo "{{ params.list | words }}" => must stand by itself
          echo --table={{ params.list | words }} => must stand by itself
          echo $(( {{ ds }} + 1 )) => no whole number
          echo {1..{{ params.price }}} => no whole number
          echo ${DB_{{ params.name }}} => part of the name
          cat <<{{ ds }} => delimiter
          echo `echo \\"{{ ds }}\\"` => write $(…)
          """)
  void isRefusedWhateverTheValues(String source, String message) {
    assertThatThrownBy(() -> new ShellScript(Templates.check(source).get(0)).checkSamples())
        .hasMessageContaining(message);
  }

  @Test
  void theDisplayedScriptQuotesEachValueForItsPlace() {
    String source = "echo {{ v }} \"{{ v }}\" '{{ v }}' {{ 7 }} {{ '' }}{{ [v, 1] | words }}";

    assertThat(script(source, "it's $x").display())
        .isEqualTo("echo 'it'\\''s $x' \"it's \\$x\" 'it'\\''s $x' 7 'it'\\''s $x' 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          '#!/usr/bin/env python3' => /usr/bin/env python3
          '#! /bin/sh -u' => /bin/sh -e -u
          '#!/usr/bin/env -S bash --login -x' => /usr/bin/env -S bash --login -e -o pipefail -x
          '# no interpreter' => - -e -o pipefail
          """)
  void theFirstLineNamesTheInterpreter(String line, String command) {
    assertThat(String.join(" ", script(line + "\nx", "").prepare().interpreter().command()))
        .isEqualTo(command);
  }

  @Test
  void onlyAShellTakesValues() {
    assertThatThrownBy(() -> script("#!/usr/bin/env python3\nprint('{{ v }}')", "x"))
        .hasMessageContaining("pass each value in env");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          x=$(ls -t | head -n 1) => true
          if seq 200000 | grep -F -q 7; then :; fi => true
          ls -t | head -n 1 || true => false
          echo "$x" | grep -q 7 => false
          ssh db 'ls | head' => false
          ls | head -n -1 => false
          set +o pipefail; ls | head => false
          """)
  void aReaderThatStopsEarlyIsNoticed(String source, boolean isNoticed) {
    assertThat(script(source, "").earlyReader().isPresent()).isEqualTo(isNoticed);
  }

  private static ShellScript script(String source, String value) {
    return new ShellScript(Templates.pieces(source, Map.of("v", value)));
  }

  private String run(String source, String value) throws Exception {
    ShellScript.Prepared script = script(source, value).prepare();
    // Through a file, since the JVM's own locale may be unable to pass every character.
    String variables =
        Stream.concat(
                script.variables().entrySet().stream(),
                Map.of("s", "s", "twice", value + value).entrySet().stream())
            .map(entry -> entry.getKey() + "='" + entry.getValue().replace("'", "'\\''") + "'\n")
            .collect(joining());
    Path file = Files.writeString(folder.resolve("script"), variables + script.text());
    Process bash =
        new ProcessBuilder("bash", "-e", file.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    return new String(bash.getInputStream().readAllBytes(), UTF_8);
  }
}

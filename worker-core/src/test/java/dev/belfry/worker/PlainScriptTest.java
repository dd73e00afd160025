package dev.belfry.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.schemas.Json;
import dev.belfry.templates.Piece;
import dev.belfry.templates.shell.ShellScript;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainScriptTest {
  @TempDir Path folder;

  /** A bash of its own is the oracle. Any variable whose name begins with BASH asks for one. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "false; echo on",
        "false | cat; echo on",
        "f() { false; echo on; }; f",
        "(false; echo on); echo on",
        "x=$(false; echo on); echo $x",
        "false && true",
        "! true",
        "echo $- $# \"$@\" $SHLVL $? $OPTIND $OLDPWD; echo $LINENO $SHELLOPTS",
        "sh -c 'echo $PPID' > parent; [ $$ = $(cat parent) ]; kill -0 -- -$$; [ $$ != $PPID ]",
        "head -n 1 \"$0\"",
        "echo $((SECONDS < 5))",
        "env | grep -v ^B | sort",
        "true; compgen -v | grep -v ^BA; compgen -A function; hash; jobs; dirs; umask; ulimit -n",
        "ls /dev/fd/; cat",
        "for fd in {3..30}; do [ ! -e /dev/fd/$fd ] || echo $fd; done",
        "kill $$; echo on",
        "kill -INT $$; echo on",
        "sh -c 'kill -9 $$'; echo on",
        "yes | head -n 1",
        "sleep 0.05 & wait; echo done",
        "(exit 3) & wait -n",
        "break; continue; echo on",
        "local a; echo on",
        "nosuch",
        "/; echo on",
        "echo before; echo (",
        "echo 'open",
        "echo last\n",
        "echo ${missing?}; echo on",
        "echo ${a b}; echo on",
        "echo $((1 / 0)); echo on",
        "readonly a=1; a=2; echo on",
        "echo ${names[08]}; echo on",
        "shift 1 2; echo on",
        "echo a > /no/such/file; echo on",
        "exec echo replaced; echo on",
        "exec nosuch; echo on",
        "exit 300",
        "word=é; echo ${#word}; printf '%(%H %Z)T\\n' 0",
        "output key value; sh -c 'output other value'"
      })
  void itDoesWhatItWouldInABashOfItsOwn(String script) {
    assertThat(isPlain(script)).isTrue();
    assertThat(outcome(script, "BAY")).isEqualTo(outcome(script, "BASHFUL"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "trap 'kill $!' EXIT",
        "echo ${!}",
        ". ./library.sh",
        "true&&. library",
        "[ -s nvm.sh ] && \\. nvm.sh",
        "echo ${names[08]}\necho next",
        "(return 0) && echo sourced",
        "echo ${BASH_SOURCE[1]}",
        "set -m",
        "#!/bin/bash\ntrue"
      })
  void oneThatLooksAtItsShellIsNotPlain(String script) {
    assertThat(isPlain(script)).isFalse();
  }

  @Test
  void aVariableThatChangesHowBashStartsTakesEffect() {
    var actions = new Actions(folder);
    actions.shell("echo 'echo $#' > first");
    actions.run("shell: {run: echo second, env: {BASH_ENV: ./first}}");
    assertThat(actions.log).hasToString("0\nsecond\n");
  }

  @Test
  void aLocaleThatIsMissingIsC() {
    var actions = new Actions(folder);
    actions.environment.put("LANG", "C.UTF-8");
    actions.run("shell: {run: 'word=é; echo ${#word}', env: {LANG: xx_XX.UTF-8}}");
    assertThat(actions.log).hasToString("2\n");
  }

  @Test
  void itStillRunsOnceACleanerHasTakenItsCommands() {
    var actions = new Actions(folder);
    actions.shell("rm commands*/.plain");
    assertThat(actions.shell("true").error()).isNull();
  }

  private static boolean isPlain(String script) {
    return PlainScript.matches(
        new ShellScript(List.of(new Piece.Literal(script))).prepare(), List.of());
  }

  /** It follows another script, of which it must see nothing. */
  private List<Object> outcome(String script, String variable) {
    var actions = new Actions(folder);
    actions.environment.put("LC_ALL", "C.UTF-8");
    actions.shell("before=1; cd /; umask 77; ls >/dev/null");
    ActionResult result =
        actions.run(
            "shell: {run: %s, env: {%s: x, TZ: XYZ-3}}".formatted(Json.write(script), variable));
    return List.of(
        result.outcome(),
        result.outputs(),
        (result.error() + "\n" + actions.log)
            .replaceAll("/\\S+-\\p{XDigit}{12}|commands\\d+|\\d+ Killed", ""));
  }
}

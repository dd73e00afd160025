package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belfry.protocol.AttemptOutcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShellActionTest {
  private static final String AWKWARD =
      "a  b'c\"d $(touch ran) `touch ran` \\ * ${HOME} ;&\nEOF\n#é\u0001\u007f";

  @TempDir Path folder;
  private Actions actions;

  @BeforeEach
  void prepare() {
    actions = new Actions(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "#!/bin/sh\n", "#!/usr/bin/env bash\n"})
  void aValueReachesTheScriptWhole(String firstLine) {
    assertThat(
            actions
                .with(AWKWARD)
                .shell(firstLine + "printf '<%s>' '{{ params.v }}'; false; echo on")
                .error())
        .startsWith("exit 1");
    assertThat(actions.log).hasToString("<" + AWKWARD + ">");
    assertThat(folder.resolve("ran")).doesNotExist();
  }

  @Test
  void anotherInterpreterRunsItsOwnScriptAndCanSetOutputs() {
    ActionResult result =
        actions.shell(
            "#!/usr/bin/env -S awk -f\nBEGIN { print 6 * 7; system(\"output n 'a b'\") }");

    assertThat(actions.log).hasToString("42\n");
    assertThat(result.outputs()).containsEntry("n", "a b");
    assertThat(actions.shell("#!/no/such/python\npass").error()).startsWith("exit 127");
  }

  @Test
  void theWorkersVariablesAndHomeAreThereWhenAskedFor() {
    actions.environment.put("HOME", folder.getParent().toString());
    actions.run(
        "shell: {run: 'pwd; echo $PATH; output a b', cwd: ~, env: {PATH: '/x:{{ env.PATH }}'}}");

    assertThat(actions.log).startsWith(folder.getParent() + "\n/x:" + System.getenv("PATH"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          printf 'LINE 1: selec\\n        ^\\n'; exit 1 => exit 1: LINE 1: selec
          printf '\\e[31mit broke\\e[0m\\n\\e[0m\\n'; exit 2 => exit 2: it broke
          printf 'step one\\rstep two'; exit 2 => exit 2: step two
          nosuch => exit 127 (a command was not found): line 1: nosuch: command not found
          kill -9 $$ => exit 137 (killed, often for lack of memory)
          """)
  void anErrorHasTheStatusAndTheLastLineWithWords(String script, String error) {
    ActionResult result = actions.shell(script);

    assertThat(result.error()).isEqualTo(error);
    assertThat(String.valueOf(result.logTail())).doesNotContain("\033");
  }

  @Test
  void aFailureKeepsTheEndOfItsLog() {
    assertThat(actions.shell("seq 200000 | head -n 1").error())
        .startsWith("exit 141")
        .contains("head");
    assertThat(actions.shell("seq -f 'é%g' 50000; false").logTail().getBytes(UTF_8))
        .hasSizeBetween(2047, 2048)
        .endsWith("é50000".getBytes(UTF_8));
    assertThat(actions.shell("echo fine").logTail()).isNull();
  }

  @Test
  void aShortPartThatATemplateTakesFromASecretIsMasked() {
    actions.environment.put("BELFRY_SECRET_DB", "{\"password\": \"Xy9pw\"}");
    actions.values.put("logical_date", "2026-03-08T00:00:00Z");
    actions.shell(
        "echo {{ (secrets.DB | fromjson).password }} {{ '{:%Y/%m}'.format(logical_date) }}");

    assertThat(actions.log).hasToString("*** 2026/03\n");
  }

  @Test
  void whatAnotherAttemptCannotMendSaysSo() {
    assertThat(actions.run("shell: {run: exit 2, fatal_exits: 2}").retry().isFutile()).isTrue();
    assertThat(actions.run("shell: {run: exit 3, fatal_exits: 2}").retry().isFutile()).isFalse();
    assertThat(actions.with(2_000_000_000).shell("echo {{ 'x' | center(params.v) }}"))
        .matches(result -> result.retry().isFutile() && result.error().contains("limit"));
    assertThat(actions.shell("echo {{ outputs.up.n * 2 }}"))
        .matches(
            result ->
                result.retry().isFutile() && result.error().contains("publish the DAG again"));
    assertThat(actions.with("x".repeat(140_000)).shell("echo {{ params.v }}").error())
        .contains("128 KB");
  }

  @Test
  void aTimeoutReachesChildrenInOtherSessionsWithoutGrep() throws IOException {
    assumeTrue(Files.isDirectory(Path.of("/proc/self")), "this system has no /proc");
    Files.setPosixFilePermissions(
        Files.writeString(folder.resolve("grep"), "exit 2"),
        PosixFilePermissions.fromString("rwx------"));
    actions.environment.put("PATH", folder + ":" + System.getenv("PATH"));
    actions.shell(
        "setsid sleep 100 >/dev/null 2>&1 & echo $! >> pids; env -i setsid sleep 100 & echo $! >> pids; wait",
        actions.execution(Duration.ofMillis(500), null));

    assertAllGone(2);
  }

  /** No program is loaded on the way, so the process carries no token. */
  @Test
  void aTimeoutReachesAMereForkThatLeftTheGroup() throws IOException {
    assumeTrue(Files.isDirectory(Path.of("/proc/self")), "this system has no /proc");
    Files.setPosixFilePermissions(
        Files.writeString(
            folder.resolve("helper"),
            "set -m; (for n in {1..600}; do sleep 0.1 || :; done) >/dev/null 2>&1 & echo $! >> pids; wait"),
        PosixFilePermissions.fromString("rwx------"));
    assertThat(actions.shell("./helper", actions.execution(Duration.ofMillis(500), null)).outcome())
        .isEqualTo(AttemptOutcome.TIMED_OUT);
    assertAllGone(1);
  }

  @Test
  void whatSurroundsAValueKeepsItsMeaning() {
    actions
        .with("5")
        .shell(
            "echo ${{ params.v }} \"\\{{ params.v }}\" $(( {{ params.v }} + 1 ))\ncat <<'E'\n$HOME `x` \\ {{ params.v }}\nE");
    assertThat(actions.log).hasToString("$5 \\5 6\n$HOME `x` \\ 5\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo $(( {{ params.v }} ))",
        "[[ {{ params.v }} -gt 1 ]]",
        "n={{ params.v }}; echo $((n))",
        "f=(a b); echo \"${f[@]:0:{{ params.v }}}\"",
        "n={{ params.v }}; set -- a b; echo \"${@:n}\""
      })
  void arithmeticCannotRunAValue(String script) {
    assertThat(actions.with("x[$(touch ran)]").shell(script).error()).contains("arithmetic");
    assertThat(folder.resolve("ran")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[[ {{ params.v }} -gt 1 ]]",
        "[[ 3 -ge \"{{ params.v }}\" ]]",
        "s=abc; echo ${s:{{ params.v }}}"
      })
  void whereBashEvaluatesAValueOnlyANumberWillDo(String script) {
    assertThat(actions.with("DRY=0").shell(script).error()).contains("no whole number");
    assertThat(actions.with("2").shell(script).error()).isNull();
  }

  @Test
  void whatOnlyLooksLikeArithmeticTakesAnyValue() {
    actions.with("a b").shell("echo -lt {{ params.v }} ${NONE:-{{ params.v }}}");

    assertThat(actions.log).hasToString("-lt a b a b\n");
  }

  @Test
  void aSecretIsMaskedAcrossAnEqualsSignAndAnywhereInBase64() {
    actions.environment.put("BELFRY_SECRET_DB", "Server=db;Password=hunter2");

    ActionResult result =
        actions.shell(
            "for user in a ab abc; do printf %s $user:{{ secrets.DB }}@ | base64; done; echo {{ secrets.DB }} > $BELFRY_OUTPUT");

    assertThat(actions.log.toString().lines())
        .hasSize(3)
        .allMatch(line -> line.matches(".{0,6}\\*{3}.{0,5}"));
    assertThat(result.toString()).doesNotContain("hunter2");
  }

  @Test
  void itStopsAtTheFirstFailingStageAndKeepsItsOutputs() {
    ActionResult result =
        actions.shell(
            "printf 'a=1\\r\\n\\nb=x=y\\n' >> \"$BELFRY_OUTPUT\"; echo broken >&2; (exit 3) | cat; echo later");
    assertThat(result.error()).isEqualTo("exit 3: broken");
    assertThat(result.outputs()).isEqualTo(Map.of("a", "1", "b", "x=y"));
    assertThat(actions.shell("exit 99").outcome()).isEqualTo(AttemptOutcome.SKIPPED);
    assertThat(actions.shell("echo oops > $BELFRY_OUTPUT").error()).contains("expected key=value");
    assertThat(actions.shell("printf 'a=%70000s' x > $BELFRY_OUTPUT").error()).contains("64 KB");
    assertThat(folder).isDirectoryNotContaining(file -> Files.isRegularFile(file));
  }

  @Test
  void itGetsItsContextButNoneOfBelfrysOwnSettings() {
    actions.environment.putAll(
        Map.of(
            "BELFRY_SASL_JAAS_CONFIG",
            "login",
            "BELFRY_SECRET_OTHER",
            "unnamed",
            "BELFRY_VAR_WHERE",
            "there",
            "MINE",
            "kept"));
    actions.values.put("event", Map.of("type", "SlaMissed"));
    actions.run("shell: {run: 'env; cat $BELFRY_EVENT_FILE', env: {PLACE: '{{ vars.WHERE }}'}}");
    assertThat(actions.log)
        .contains(
            "BELFRY_DS=2026-01-31",
            "BELFRY_IDEMPOTENCY_KEY=the-key",
            "MINE=kept",
            "PLACE=there",
            "{\"type\":\"SlaMissed\"}")
        .doesNotContain("JAAS", "SECRET");
  }

  @Test
  void aSecretIsMaskedInLogsErrorsAndOutputsEvenWhenItArrivesInPieces() throws IOException {
    Files.writeString(folder.resolve("TOKEN"), "s3cr3t-value\r\n");
    actions.config.put(Seal.SETTING, Seal.newKey());
    ActionResult result =
        actions.shell(
            "t={{ secrets.TOKEN }}; echo \"k=$t\" > $BELFRY_OUTPUT; printf %s ${t:0:5}; sleep 0.2; echo ${t:5}; printf %s $t | base64; echo \"bad $t\"; exit 1");
    assertThat(actions.log).hasToString("***\n***\nbad ***\n");
    assertThat(result.error()).isEqualTo("exit 1: bad ***");
    assertThat(result.outputs()).containsEntry("k", "***");
    assertThat(actions.shell("echo {{ secrets.ABSENT }}").error())
        .contains("set BELFRY_SECRET_ABSENT");
  }

  @Test
  void aTimeoutEndsTheWholeTreeWithTermAndThenKill() throws IOException {
    ActionResult result =
        actions.shell(
            """
        trap 'echo cleaning up' TERM
        (trap '' TERM; echo $BASHPID >> pids; exec sleep 100) &
        set -m; (sleep 100 & echo $! >> pids); set +m
        sleep 100 & echo $! >> pids; wait
        """,
            actions.execution(Duration.ofSeconds(1), null));
    assertThat(result.outcome()).isEqualTo(AttemptOutcome.TIMED_OUT);
    assertThat(actions.log).contains("cleaning up");
    assertAllGone(3);
  }

  @Test
  void whatAScriptLeavesInTheBackgroundEndsWithIt() throws IOException {
    assertThat(
            actions
                .shell("sleep 100 & echo $! >> pids; (sleep 0.1; echo last words) &")
                .isFailure())
        .isFalse();
    assertThat(actions.log).contains("last words");
    assertAllGone(1);
  }

  @Test
  void processesStopByThemselvesWhenNobodyRenewsTheirLease() throws IOException {
    assertThat(
            actions
                .shell("echo $$ >> pids; sleep 100", actions.execution(null, Duration.ofSeconds(1)))
                .isFailure())
        .isTrue();
    assertAllGone(1);
  }

  @Test
  void noSignalToTheWorkersGroupTakesAScriptsSupervisorAway() {
    ActionResult result =
        actions.shell(
            "for signal in HUP INT QUIT TERM TSTP; do kill -$signal $PPID; done; kill -0 -- -$PPID; sleep 0.3; kill -HUP $$");

    assertThat(result.error()).isEqualTo("exit 129");
  }

  @Test
  void aScriptGetsNothingFromTheOneBeforeIt() {
    actions.run(
        "shell: {run: 'echo $FIRST; cd /; export SECOND=2; printenv UID', env: {FIRST: one, UID: '77'}}");
    actions.run("shell: {run: 'echo $PPID > parent', env: {FIRST: one}}");

    actions.shell(
        "echo \"<$FIRST$SECOND>\"; [ $PPID = $(cat parent) ]; yes | head -n 1 || echo $?");

    assertThat(actions.log).hasToString("one\n77\n<>\ny\n141\n");
  }

  @Test
  void aProcessThatEscapesWritesIntoNoLaterLog() {
    actions.shell("set -m; (until [ -f go ]; do sleep 0.1; done; echo stray; touch done) &");

    actions.shell("touch go; until [ -f done ]; do sleep 0.1; done; echo own");

    assertThat(actions.log).hasToString("own\n");
  }

  @Test
  void aScriptThatIsStoppedBeforeItsTurnNeverStarts() {
    Execution execution = actions.execution(null, null);
    execution.stop(AttemptOutcome.FAILED, "stopped by the scheduler");

    assertThat(actions.shell("echo ran", execution).error()).isEqualTo("stopped by the scheduler");
    assertThat(actions.log).isEmpty();
  }

  @Test
  void aVariableReachesTheScriptWhateverItHolds() {
    String value =
        IntStream.rangeClosed(1, 300).mapToObj(Character::toString).collect(Collectors.joining())
            + "'$(echo no)' \\x41 𠮷";

    actions.with(value).run("shell: {run: 'printf %s \"$V\"', env: {V: '{{ params.v }}'}}");

    assertThat(actions.log.toString()).isEqualTo(value);
  }

  @Test
  void aScriptYieldsToItsWorker() {
    actions.shell("echo $(($(nice) > 0))");

    assertThat(actions.log.toString()).isEqualTo("1\n");
  }

  @Test
  void aScriptThatClosesItsOutputIsStillAwaitedAndStopped() {
    assertThat(actions.shell("exec >/dev/null 2>&1; sleep 0.3; exit 4").error())
        .isEqualTo("exit 4");
    assertThat(
            actions
                .shell(
                    "exec >/dev/null 2>&1; sleep 100",
                    actions.execution(Duration.ofMillis(300), null))
                .outcome())
        .isEqualTo(AttemptOutcome.TIMED_OUT);
  }

  private void assertAllGone(int count) throws IOException {
    List<String> pids = Files.readAllLines(folder.resolve("pids"));
    assertThat(pids).hasSize(count);
    // One that nobody has reaped yet still has an id, but no command.
    await()
        .until(
            () ->
                pids.stream()
                    .noneMatch(
                        pid ->
                            ProcessHandle.of(Long.parseLong(pid))
                                .flatMap(process -> process.info().command())
                                .isPresent()));
  }
}

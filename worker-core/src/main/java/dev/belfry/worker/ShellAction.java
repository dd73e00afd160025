package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.belfry.model.ActionSpec;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import dev.belfry.templates.shell.ShellScript;
import dev.belfry.text.InvalidValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Runs a script under a {@link Supervisor}. */
final class ShellAction {
  private static final int MAX_IDLE = 64;
  private static final Pattern NAME = Pattern.compile("\\w+");

  /** Linux starts no program that has a longer variable. */
  private static final int MAX_VARIABLE_BYTES = 128 * 1024;

  /** A running bash cannot set these, so they take a supervisor that is started with them. */
  private static final Set<String> READ_ONLY =
      Set.of("UID", "EUID", "PPID", "SHELLOPTS", "BASHOPTS", "BASH_VERSINFO");

  private static final Map<Integer, String> MEANINGS =
      Map.of(
          126, " (a command cannot be executed)",
          127, " (a command was not found)",
          137, " (killed, often for lack of memory)",
          141,
              " (a command in a pipe died because the next one, such as head or grep -q, stopped reading)");

  private record Call(
      ActionSpec.Shell spec,
      ShellScript.Prepared script,
      Path folder,
      Map<String, String> variables) {}

  private final ActionSettings settings;
  private final Map<String, String> inherited;
  private final boolean runsPlainScripts;
  private final BlockingDeque<Supervisor> idle = new LinkedBlockingDeque<>(MAX_IDLE);
  private final StartLimit starts = new StartLimit();
  private @Nullable Path commands;

  ShellAction(ActionSettings settings) {
    this.settings = settings;
    this.inherited = new HashMap<>(settings.environment());
    // All of Belfry's own settings, credentials and secrets are under this prefix.
    inherited.keySet().removeIf(name -> name.startsWith("BELFRY_"));
    this.runsPlainScripts = PlainScript.canRunWith(inherited.keySet());
  }

  Supplier<ActionResult> prepare(ActionSpec.Shell shell, Attempt attempt) {
    Rendering rendering = attempt.rendering;
    ShellScript.Prepared script = new ShellScript(rendering.pieces(shell.run())).prepare();
    var call =
        new Call(
            shell, script, folderOf(shell.cwd(), rendering), variables(shell, rendering, script));
    return () -> run(call, attempt);
  }

  /** Only the author's own {@code ~} is the home folder, as in a shell. */
  private Path folderOf(@Nullable String cwd, Rendering rendering) {
    if (cwd == null) {
      return settings.workdir();
    }
    String path = rendering.text(cwd);
    if (cwd.equals("~") || cwd.startsWith("~/")) {
      path = inherited.getOrDefault("HOME", System.getProperty("user.home")) + path.substring(1);
    }
    return settings.workdir().resolve(path);
  }

  private static Map<String, String> variables(
      ActionSpec.Shell shell, Rendering rendering, ShellScript.Prepared script) {
    Map<String, String> variables = new HashMap<>();
    rendering
        .values()
        .forEach(
            (name, value) -> {
              if (NAME.matcher(name).matches() && !(value instanceof Map<?, ?>)) {
                variables.put("BELFRY_" + name.toUpperCase(Locale.ROOT), Json.plainText(value));
              }
            });
    shell.env().forEach((name, source) -> variables.put(name, rendering.text(source)));
    variables.putAll(script.variables());
    variables.forEach(ShellAction::requirePassable);
    return variables;
  }

  private static void requirePassable(String name, String value) {
    String what =
        name.startsWith(ShellScript.VALUE_PREFIX)
            ? "a value in the script"
            : "the variable " + name;
    if (value.indexOf('\0') >= 0) {
      throw new InvalidValue(what + " holds a NUL character, which a shell cannot take");
    }
    if (name.length() + value.getBytes(UTF_8).length + 2 > MAX_VARIABLE_BYTES) {
      throw new InvalidValue(what + " is over the limit of " + (MAX_VARIABLE_BYTES >> 10) + " KB");
    }
  }

  private ActionResult run(Call call, Attempt attempt) {
    if (!Files.isDirectory(call.folder())) {
      return ActionResult.failed("there is no folder " + call.folder() + " on this worker");
    }
    String name = UUID.randomUUID().toString();
    Path scriptFile = settings.scratch().resolve(name);
    Path outputFile = settings.scratch().resolve(name + ".outputs");
    Path eventFile = settings.scratch().resolve(name + ".json");
    Map<String, String> variables = call.variables();
    variables.putAll(
        Map.of(
            "BELFRY_OUTPUT", outputFile.toString(), "BELFRY_IDEMPOTENCY_KEY", attempt.work.key()));
    attempt.tail.omit(scriptFile + ": ");
    try (StartLimit.Turn turn = starts.await()) {
      Files.writeString(scriptFile, call.script().text());
      Optional<Map<String, @Nullable Object>> event = attempt.rendering.event();
      if (event.isPresent()) {
        variables.put(
            "BELFRY_EVENT_FILE",
            Files.writeString(eventFile, Json.write(event.get()) + "\n").toString());
      }
      OptionalInt status = supervise(call, scriptFile, attempt, turn);
      attempt.endLog();
      return OutputFile.addTo(
          status.isEmpty()
              ? attempt.execution.stopReason().orElseThrow()
              : resultOf(status.getAsInt(), call.spec(), attempt.tail),
          outputFile,
          attempt.masker);
    } catch (IOException e) {
      return ActionResult.failed("cannot run bash: " + BelfryException.describe(e));
    } finally {
      Stream.of(scriptFile, outputFile, eventFile)
          .forEach(file -> FileUtils.deleteQuietly(file.toFile()));
    }
  }

  private OptionalInt supervise(Call call, Path script, Attempt attempt, StartLimit.Turn turn)
      throws IOException {
    Map<String, String> variables = call.variables();
    boolean isPlain = runsPlainScripts && PlainScript.matches(call.script(), variables.keySet());
    Map<String, String> fixed =
        READ_ONLY.stream()
            .filter(variables::containsKey)
            .collect(
                Collectors.toMap(name -> name, name -> requireNonNull(variables.remove(name))));
    Supervisor supervisor = fixed.isEmpty() ? idle.pollFirst() : null;
    if (supervisor != null && !supervisor.isReusable()) {
      supervisor.close();
      supervisor = null;
    }
    if (supervisor == null) {
      Map<String, String> environment = new HashMap<>(inherited);
      environment.putAll(fixed);
      supervisor = new Supervisor(settings.scratch(), commands(), environment);
    }
    List<String> command =
        new ArrayList<>(
            isPlain ? List.of(StartCommand.PLAIN) : call.script().interpreter().command());
    command.add(script.toString());
    try {
      return supervisor.run(
          command, call.folder(), variables, attempt.execution, attempt::log, turn);
    } finally {
      if (!(fixed.isEmpty() && supervisor.isReusable() && idle.offerFirst(supervisor))) {
        supervisor.close();
      }
    }
  }

  void closeIdle() {
    for (Supervisor supervisor = idle.poll(); supervisor != null; supervisor = idle.poll()) {
      supervisor.close();
    }
  }

  private synchronized Path commands() throws IOException {
    if (commands == null) {
      commands = Supervisor.writeCommands(settings.scratch());
    }
    return commands;
  }

  private static ActionResult resultOf(int status, ActionSpec.Shell shell, LogTail tail) {
    if (status == 0 || status == ActionSpec.Shell.SKIP_STATUS) {
      return status == 0 ? ActionResult.SUCCESS : ActionResult.of(AttemptOutcome.SKIPPED, null);
    }
    return ActionResult.failed(
        "exit "
            + status
            + MEANINGS.getOrDefault(status, "")
            + tail.lastLineWithWords().map(line -> ": " + line).orElse(""),
        new ActionResult.Retry(
            shell.fatalExits().contains(status), Duration.ZERO, status, List.of()));
  }
}

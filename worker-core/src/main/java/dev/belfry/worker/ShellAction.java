package dev.belfry.worker;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.template.Piece;
import dev.belfry.model.text.InvalidValue;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a bash script under a {@link Supervisor}. */
final class ShellAction {
  private static final int SKIP_STATUS = 99;
  private static final int TAIL_CHARS = 20_000;
  private static final int MOST_IDLE = 64;
  private static final Pattern NAME = Pattern.compile("\\w+");

  /** A running bash cannot set these, so they take a supervisor that is started with them. */
  private static final Set<String> READ_ONLY =
      Set.of("UID", "EUID", "PPID", "SHELLOPTS", "BASHOPTS", "BASH_VERSINFO");

  private final ActionSettings settings;
  private final Map<String, String> inherited;
  private final BlockingDeque<Supervisor> idle = new LinkedBlockingDeque<>(MOST_IDLE);

  ShellAction(ActionSettings settings) {
    this.settings = settings;
    this.inherited = new HashMap<>(settings.environment());
    // All of Belfry's own settings, credentials and secrets are under this prefix.
    inherited.keySet().removeIf(name -> name.startsWith("BELFRY_"));
  }

  ActionResult run(
      ActionSpec.Shell shell,
      Rendering rendering,
      String key,
      Execution execution,
      Consumer<String> log) {
    ShellScript script = ShellScript.of(rendering.pieces(shell.run()));
    Path folder =
        settings.workdir().resolve(shell.cwd() == null ? "" : rendering.text(shell.cwd()));
    if (!Files.isDirectory(folder)) {
      return ActionResult.failed("there is no folder " + folder + " on this worker");
    }
    String name = UUID.randomUUID().toString();
    Path scriptFile = settings.scratch().resolve(name + ".sh");
    Path outputFile = settings.scratch().resolve(name + ".outputs");
    Path eventFile = settings.scratch().resolve(name + ".json");
    Map<String, String> variables = variables(shell, rendering, script);
    variables.putAll(Map.of("BELFRY_OUTPUT", outputFile.toString(), "BELFRY_IDEMPOTENCY_KEY", key));
    var tail = new StringBuilder();
    try {
      Files.writeString(scriptFile, script.text());
      if (rendering.event().isPresent()) {
        variables.put(
            "BELFRY_EVENT_FILE",
            Files.writeString(eventFile, Json.write(rendering.event().get()) + "\n").toString());
      }
      OptionalInt status =
          supervise(
              scriptFile,
              folder,
              variables,
              execution,
              log.andThen(
                  text -> tail.append(text).delete(0, Math.max(0, tail.length() - TAIL_CHARS))));
      return Outputs.addTo(
          status.isEmpty()
              ? execution.stopReason().orElseThrow()
              : resultOf(
                  status.getAsInt(),
                  tail.toString().replace(scriptFile + ": ", ""),
                  tail.length() == TAIL_CHARS),
          outputFile,
          rendering.masker());
    } catch (IOException e) {
      return ActionResult.failed("cannot run bash: " + BelfryException.describe(e));
    } finally {
      Stream.of(scriptFile, outputFile, eventFile)
          .forEach(file -> org.apache.commons.io.FileUtils.deleteQuietly(file.toFile()));
    }
  }

  private OptionalInt supervise(
      Path script,
      Path folder,
      Map<String, String> variables,
      Execution execution,
      Consumer<String> log)
      throws IOException {
    Map<String, String> fixed =
        READ_ONLY.stream()
            .filter(variables::containsKey)
            .collect(
                Collectors.toMap(name -> name, name -> requireNonNull(variables.remove(name))));
    Supervisor supervisor = fixed.isEmpty() ? idle.pollFirst() : null;
    if (supervisor == null || !supervisor.isReusable()) {
      Map<String, String> environment = new HashMap<>(inherited);
      environment.putAll(fixed);
      supervisor = new Supervisor(settings.scratch(), environment);
    }
    try {
      return supervisor.run(script, folder, variables, execution, log);
    } finally {
      if (!(fixed.isEmpty() && supervisor.isReusable() && idle.offerFirst(supervisor))) {
        supervisor.close();
      }
    }
  }

  private static Map<String, String> variables(
      ActionSpec.Shell shell, Rendering rendering, ShellScript script) {
    Map<String, String> variables = new HashMap<>();
    rendering
        .values()
        .forEach(
            (name, value) -> {
              if (NAME.matcher(name).matches() && !(value instanceof Map<?, ?>)) {
                variables.put("BELFRY_" + name.toUpperCase(Locale.ROOT), Piece.textOf(value));
              }
            });
    shell.env().forEach((name, source) -> variables.put(name, rendering.text(source)));
    variables.putAll(script.variables());
    if (variables.values().stream().anyMatch(value -> value.indexOf('\0') >= 0)) {
      throw new InvalidValue("a value holds a NUL character, which a shell cannot take");
    }
    return variables;
  }

  /**
   * A line whose beginning is lost is not quoted, since it could begin in the middle of a secret.
   */
  private static ActionResult resultOf(int status, String tail, boolean cut) {
    if (status == 0 || status == SKIP_STATUS) {
      return status == 0 ? ActionResult.SUCCESS : ActionResult.of(AttemptOutcome.SKIPPED, null);
    }
    String lastLine =
        tail.lines()
            .skip(cut ? 1 : 0)
            .filter(line -> !line.isBlank())
            .reduce((earlier, later) -> later)
            .map(line -> ": " + line)
            .orElse("");
    return ActionResult.failed("exit " + status + lastLine);
  }
}

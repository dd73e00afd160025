package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.template.Piece;
import dev.belfry.model.text.InvalidValue;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import dev.belfry.schemas.Resources;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Runs a bash script under a supervisor, so that its processes never outlive the attempt or the
 * worker.
 */
final class ShellAction {
  private static final int SKIP_STATUS = 99;
  private static final int LONGEST_WAIT_MILLIS = 50;
  private static final int TAIL_CHARS = 20_000;

  /** Without its comments, since it shows in every list of processes. */
  private static final String SUPERVISOR =
      Resources.text(ShellAction.class, "supervise.sh").replaceAll("(?m)^#.*\n", "");

  private final ActionSettings settings;
  private final Map<String, String> inherited = new HashMap<>();

  ShellAction(ActionSettings settings) {
    this.settings = settings;
    // All of Belfry's own settings, credentials and secrets are under this prefix.
    settings
        .environment()
        .forEach(
            (name, value) -> {
              if (!name.startsWith("BELFRY_")) {
                inherited.put(name, value);
              }
            });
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
    String token = UUID.randomUUID().toString();
    Path scriptFile = settings.scratch().resolve(token + ".sh");
    Path outputFile = settings.scratch().resolve(token + ".outputs");
    Path eventFile = settings.scratch().resolve(token + ".json");
    Map<String, String> variables = variables(shell, rendering, script);
    variables.putAll(Map.of("BELFRY_OUTPUT", outputFile.toString(), "BELFRY_IDEMPOTENCY_KEY", key));
    try {
      Files.writeString(scriptFile, script.text());
      if (rendering.event().isPresent()) {
        variables.put(
            "BELFRY_EVENT_FILE",
            Files.writeString(eventFile, Json.write(rendering.event().get()) + "\n").toString());
      }
      long lease = execution.lease == null ? 0 : Math.max(1, execution.lease.toSeconds());
      var builder =
          new ProcessBuilder(
                  "bash",
                  "-c",
                  SUPERVISOR,
                  "belfry",
                  scriptFile.toString(),
                  token,
                  Long.toString(lease),
                  Long.toString(execution.pause.toMillis() / 100))
              .directory(folder.toFile())
              .redirectErrorStream(true);
      builder.environment().clear();
      builder.environment().putAll(variables);
      return Outputs.addTo(follow(builder.start(), execution, log, scriptFile), outputFile);
    } catch (IOException e) {
      return ActionResult.failed("cannot run bash: " + BelfryException.describe(e));
    } finally {
      Stream.of(scriptFile, outputFile, eventFile)
          .forEach(file -> org.apache.commons.io.FileUtils.deleteQuietly(file.toFile()));
    }
  }

  private Map<String, String> variables(
      ActionSpec.Shell shell, Rendering rendering, ShellScript script) {
    Map<String, String> variables = new HashMap<>(inherited);
    rendering
        .values()
        .forEach(
            (name, value) -> {
              if (name.matches("\\w+") && !(value instanceof Map<?, ?>)) {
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

  /** Reads without blocking, because a process that escaped may keep the pipe open for ever. */
  private static ActionResult follow(
      Process process, Execution execution, Consumer<String> log, Path scriptFile)
      throws IOException {
    var tail = new StringBuilder();
    char[] buffer = new char[8192];
    try (Reader output = new InputStreamReader(process.getInputStream(), UTF_8)) {
      boolean exited = false;
      for (int idle = 0; output.ready() || !exited; ) {
        int count = output.ready() ? output.read(buffer) : 0;
        if (count > 0) {
          log.accept(new String(buffer, 0, count));
          tail.append(buffer, 0, count).delete(0, Math.max(0, tail.length() - TAIL_CHARS));
          idle = 0;
        } else {
          exited = process.waitFor(Math.min(++idle, LONGEST_WAIT_MILLIS), TimeUnit.MILLISECONDS);
        }
        signal(process, execution);
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } finally {
      org.apache.commons.io.IOUtils.closeQuietly(process.getOutputStream());
    }
    return execution
        .stopReason()
        .orElseGet(
            () ->
                resultOf(
                    process.exitValue(),
                    tail.toString().replace(scriptFile + ": ", ""),
                    tail.length() == TAIL_CHARS));
  }

  private static void signal(Process process, Execution execution) {
    try {
      if (execution.stopReason().isPresent()) {
        process.getOutputStream().close();
      } else if (execution.takeRenewal()) {
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
      }
    } catch (IOException e) {
      // The supervisor has just ended, which the caller is about to see.
    }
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

package dev.belfry.model.document;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.text.Field;
import dev.belfry.model.text.Scalars;
import dev.belfry.templates.Piece;
import dev.belfry.templates.shell.ShellScript;
import dev.belfry.text.InvalidValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a shell action in its long form. */
record ShellReader(TemplateScope scope) {
  private static final Pattern OWN_VARIABLES =
      Pattern.compile("BELFRY_(OUTPUT|IDEMPOTENCY_KEY|EVENT_FILE|PROCESS_TOKEN|VALUE_.*)");
  private static final Pattern BARE_VARIABLE = Pattern.compile("\\$\\{?([A-Za-z_]\\w*)");

  ActionSpec read(Field shell) {
    shell.withKeys(List.of("run", "env", "cwd", "fatal_exits"));
    Field run = shell.get("run").required();
    scope.read(
        run, checked -> checked.outlines().forEach(pieces -> check(pieces, checked.isText(), run)));
    Field cwd = shell.get("cwd");
    return new ActionSpec.Shell(
        run.text().orElse(""),
        env(shell.get("env")),
        // To YAML a bare ~ is null, and to whoever types it here it is the home folder.
        cwd.is("~") ? "~" : unexpanded(cwd).orElse(null),
        shell.get("fatal_exits").each(ShellReader::fatalExit).stream().distinct().toList());
  }

  private static void check(List<Piece> pieces, boolean isText, Field run) {
    var script = new ShellScript(pieces);
    if (!isText) {
      script.requireShell();
    }
    script.checkSamples();
    script
        .earlyReader()
        .ifPresent(
            reader ->
                run.warn(
                    "'"
                        + reader
                        + "' stops reading early, so with much input the command before it dies, and the pipe fails with status 141",
                    reader.startsWith("head")
                        ? "write sed -n 1p for the first line, which reads to the end"
                        : "drop -q or -m, and add >/dev/null"));
  }

  private Map<String, String> env(Field mapping) {
    Map<String, String> env = new LinkedHashMap<>();
    for (Field variable : mapping.entries()) {
      if (!variable.name().matches("[A-Za-z_]\\w*")) {
        variable.error("this cannot be the name of a variable", null);
      } else if (OWN_VARIABLES.matcher(variable.name()).matches()) {
        variable.error("Belfry sets this variable itself", "give yours another name");
      }
      env.put(variable.name(), unexpanded(variable).orElse(""));
    }
    return env;
  }

  /** A template that no shell will read. */
  private Optional<String> unexpanded(Field field) {
    return scope.template(
        field,
        pieces ->
            pieces.stream()
                .filter(Piece.Literal.class::isInstance)
                .flatMap(literal -> BARE_VARIABLE.matcher(literal.text()).results())
                .findFirst()
                .ifPresent(
                    variable ->
                        field.warn(
                            "$" + variable.group(1) + " stays as it is typed here",
                            "for the worker's variable, write {{ env."
                                + variable.group(1)
                                + " }}")));
  }

  private static int fatalExit(String text) {
    int status = Scalars.number(text, 1, 255);
    if (status == ActionSpec.Shell.SKIP_STATUS) {
      throw new InvalidValue(status + " means that the task is skipped");
    }
    return status;
  }
}

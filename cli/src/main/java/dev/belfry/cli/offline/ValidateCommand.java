package dev.belfry.cli.offline;

import dev.belfry.cli.common.Documents;
import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.model.Dag;
import dev.belfry.model.document.DagFiles;
import dev.belfry.text.Spelling;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "validate",
    description = "Check DAG documents, and list every error with its line.")
public final class ValidateCommand implements Subcommand {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = "Files or folders.")
  List<Path> paths = List.of();

  @Mixin Format format = new Format();

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    List<DagFiles.Entry> entries = Documents.read(paths, terminal, settings);
    for (DagFiles.Entry entry : entries) {
      Dag dag = entry.document().dag();
      if (format.json) {
        terminal.json(asJson(entry));
      } else if (dag != null) {
        terminal.line(dag.id() + " is valid: " + Spelling.count(dag.tasks().size(), "task"));
      }
    }
    return entries.stream().allMatch(entry -> entry.document().dag() != null);
  }

  private static Map<String, @Nullable Object> asJson(DagFiles.Entry entry) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("file", entry.file().toString());
    json.put("dag_id", entry.document().dagId());
    json.put("valid", entry.document().dag() != null);
    json.put("problems", entry.document().problems());
    return json;
  }
}

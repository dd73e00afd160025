package dev.belfry.cli.common;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --json} option. */
public final class Format {
  @Option(names = "--json", description = "Print one JSON object a line.")
  public boolean json;

  /**
   * Prints rows as JSON, or else as a table of the given columns. Says {@code ifNone} instead of an
   * empty table.
   */
  public <T> void print(
      Terminal terminal,
      List<T> rows,
      Function<T, Map<String, @Nullable Object>> asJson,
      List<String> columns,
      Function<T, List<String>> asCells,
      String ifNone) {
    if (json) {
      rows.forEach(row -> terminal.json(asJson.apply(row)));
    } else if (rows.isEmpty()) {
      terminal.note(ifNone);
    } else {
      terminal.table(columns, rows.stream().map(asCells).toList());
    }
  }
}

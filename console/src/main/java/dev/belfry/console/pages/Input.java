package dev.belfry.console.pages;

import dev.belfry.console.query.DagQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A field of a form. It is a list to choose from if it has choices.
 *
 * @param usual its value until someone changes it
 */
public record Input(String name, String label, String usual, List<String> choices, String hint) {
  static final String RERUN = "all of them";
  private static final String PARAM = "param.";

  private Input(String name, String label, String hint) {
    this(name, label, "", List.of(), hint);
  }

  /** Browsers send each line break as CRLF. */
  static String withPlainBreaks(String text) {
    return text.replaceAll("\r\n?", "\n");
  }

  static List<Input> of(Deed deed, Supplier<DagQueries.DagInfo> dag) {
    return switch (deed) {
      case TRIGGER -> ofTrigger(dag.get());
      case BACKFILL ->
          ofRange(
              dag.get(),
              new Input(
                  "reprocess", "Rerun existing runs", "none", List.of("none", "failed", "all"), ""),
              new Input(
                  "max_active_runs",
                  "Runs at once",
                  "Half of the DAG's max_active_runs, if empty"));
      case CLEAR_RANGE ->
          ofRange(
              dag.get(),
              new Input(
                  "runs",
                  "Runs to clear",
                  "those that did not succeed",
                  List.of("those that did not succeed", RERUN),
                  "Of a run that succeeded, every task runs again"),
              new Input(
                  "only",
                  "Task",
                  "If given, this task and all below it run again. It needs all of the runs"));
      case POOL -> List.of(new Input("slots", "Slots", ""));
      default -> List.of();
    };
  }

  /** A field of one line would join the lines that are pasted into it. */
  public boolean takesLines() {
    return name.startsWith(PARAM);
  }

  private static List<Input> ofTrigger(DagQueries.DagInfo dag) {
    List<Input> inputs = new ArrayList<>();
    dag.params()
        .forEach(
            (name, usual) ->
                inputs.add(
                    new Input(
                        PARAM + name,
                        name,
                        withPlainBreaks(Show.value(usual)),
                        usual instanceof Boolean ? List.of("true", "false") : List.of(),
                        hintFor(usual))));
    inputs.add(new Input("logical_date", "Logical date", "Now, if empty. In " + dag.timezone()));
    inputs.add(new Input("run_id", "Run id", "Made from the logical date, if empty"));
    return inputs;
  }

  private static String hintFor(@Nullable Object usual) {
    if (usual == null || usual instanceof Number) {
      return usual == null ? "Required" : "A number";
    }
    return usual instanceof String || usual instanceof Boolean ? "" : "As JSON";
  }

  private static List<Input> ofRange(DagQueries.DagInfo dag, Input... others) {
    return Stream.concat(
            Stream.of(
                new Input(
                    "from", "From", "A date such as 2026-03-01, or a time, in " + dag.timezone()),
                new Input("to", "To", "Included")),
            Stream.of(others))
        .toList();
  }
}

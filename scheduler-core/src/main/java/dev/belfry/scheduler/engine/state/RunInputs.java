package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;

import dev.belfry.schemas.Json;
import dev.belfry.state.RunInputsRow;
import dev.belfry.state.RunRow;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a run was given: its params, its timetable's values and the DAGs that led to it. */
public final class RunInputs {
  private final Table table;
  private final RunRow run;

  RunInputs(Table table, RunRow run) {
    this.table = table;
    this.run = run;
  }

  /** A JSON object. */
  public String params() {
    return read().getParams();
  }

  public Map<String, String> timetableValues() {
    return read().getTimetableValues();
  }

  /** The DAGs whose runs led to this one through {@code after}. */
  public List<String> lineage() {
    return run.getLineage();
  }

  public void noteLineage(List<String> dagIds) {
    run.setLineage(dagIds);
  }

  public void store(Map<String, @Nullable Object> params, Map<String, String> timetableValues) {
    run.setHasInputs(!params.isEmpty() || !timetableValues.isEmpty());
    if (run.getHasInputs()) {
      table.put(Keys.inputs(run.getKey()), new RunInputsRow(Json.write(params), timetableValues));
    }
  }

  void delete() {
    if (run.getHasInputs()) {
      table.delete(Keys.inputs(run.getKey()));
    }
    run.setHasInputs(false);
    run.setLineage(List.of());
  }

  private RunInputsRow read() {
    return run.getHasInputs()
        ? requireNonNull(table.get(Keys.inputs(run.getKey()), RunInputsRow.class))
        : new RunInputsRow("{}", Map.of());
  }
}

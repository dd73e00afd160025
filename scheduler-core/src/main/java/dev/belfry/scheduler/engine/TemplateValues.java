package dev.belfry.scheduler.engine;

import dev.belfry.model.Job;
import dev.belfry.model.template.ContextNames;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.Json;
import dev.belfry.text.InvalidValue;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The part of a template's context that only the scheduler knows, as JSON. */
final class TemplateValues {
  /** All the outputs that one attempt reads must fit in its grant. */
  private static final int TASK_OUTPUTS_CHARS = 1_000_000;

  /** An event carries them once for each of its callbacks. */
  private static final int CALLBACK_OUTPUTS_CHARS = 80_000;

  private TemplateValues() {}

  /**
   * @throws InvalidValue if the outputs that it reads are too large together
   */
  static String forTask(TaskRun task, @Nullable String url) {
    Run run = task.run();
    Map<String, @Nullable Object> values = inputsOf(run);
    values.putAll(
        outputs(
                run,
                task.spec().job(),
                () -> run.graph().ancestors(task.index()),
                TASK_OUTPUTS_CHARS)
            .orElseThrow(
                () ->
                    new InvalidValue(
                        "the outputs that this task reads are over the limit of 1 MB together")));
    values.putAll(ContextNames.dates(run.row.getLogicalDate(), run.version().scheduling().zone()));
    values.put("run_type", AvroJson.word(run.row.getType()));
    values.put("data_interval_start", run.row.getDataIntervalStart().toString());
    values.put("data_interval_end", run.row.getDataIntervalEnd().toString());
    values.put("url", url);
    return Json.write(values);
  }

  /**
   * Outputs that are too large are left out, so that the callback fails by name and its event does
   * not.
   */
  static String forCallback(Run run, Job job) {
    Map<String, @Nullable Object> values = inputsOf(run);
    values.putAll(
        outputs(run, job, () -> run.union(TaskSet.ENDINGS), CALLBACK_OUTPUTS_CHARS)
            .orElse(Map.of("outputs", Map.of())));
    return Json.write(values);
  }

  static String withoutRun(Version version, Map<String, String> timetableValues) {
    Map<String, @Nullable Object> values = new TreeMap<>(timetableValues);
    values.put("params", version.dag.params());
    values.put("outputs", Map.of());
    return Json.write(values);
  }

  private static Map<String, @Nullable Object> inputsOf(Run run) {
    Map<String, @Nullable Object> values = new TreeMap<>(run.inputs().getTimetableValues());
    values.put("params", Json.read(run.inputs().getParams()));
    return values;
  }

  /**
   * What the job reads under {@code outputs}, and beside that the sealed forms, if there are any.
   */
  private static Optional<Map<String, Object>> outputs(
      Run run, Job job, Supplier<BitSet> all, int mostChars) {
    List<TaskRun> read =
        new ArrayList<>(job.reads().contains(Job.ALL_OUTPUTS) ? run.tasks(all.get()) : List.of());
    job.reads().forEach(id -> run.task(id).ifPresent(read::add));
    Map<String, Map<String, String>> outputs = new TreeMap<>();
    Map<String, Map<String, String>> sealed = new TreeMap<>();
    long chars = 0;
    for (TaskRun task : read) {
      Map<String, String> written = task.peek().getOutputs();
      if (outputs.put(task.id(), new TreeMap<>(written)) == null) {
        chars += task.id().length() + Json.write(written).length();
        if (!task.peek().getSealed().isEmpty()) {
          sealed.put(task.id(), new TreeMap<>(task.peek().getSealed()));
          chars += Json.write(task.peek().getSealed()).length();
        }
      }
      if (chars > mostChars) {
        return Optional.empty();
      }
    }
    return Optional.of(
        sealed.isEmpty()
            ? Map.of("outputs", outputs)
            : Map.of("outputs", outputs, ContextNames.SEALED_OUTPUTS, sealed));
  }
}

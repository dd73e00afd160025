package dev.belfry.scheduler.engine.output;

import dev.belfry.model.Job;
import dev.belfry.model.template.ContextNames;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.Json;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The part of a template's context that only the scheduler knows, as JSON. */
public final class TemplateValues {
  /** All the outputs that one attempt reads must fit in its grant. */
  private static final int TASK_OUTPUTS_CHARS = 1_000_000;

  /** An event carries them once for each of its callbacks. */
  private static final int CALLBACK_OUTPUTS_CHARS = 80_000;

  private TemplateValues() {}

  /** Empty if the outputs that it reads are too large together. */
  public static Optional<String> forTask(TaskRun task, @Nullable String url) {
    Run run = task.run();
    return outputs(
            run, task.spec().job(), () -> run.graph().ancestors(task.index()), TASK_OUTPUTS_CHARS)
        .map(outputs -> forTask(run, outputs, url));
  }

  private static String forTask(Run run, Map<String, Object> outputs, @Nullable String url) {
    Map<String, @Nullable Object> values = inputsOf(run);
    values.putAll(outputs);
    values.putAll(ContextNames.dates(run.logicalDate(), run.version().scheduling().zone()));
    values.put("run_type", AvroJson.word(run.type()));
    values.put("data_interval_start", run.intervalStart().toString());
    values.put("data_interval_end", run.intervalEnd().toString());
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
        outputs(run, job, () -> run.tasks().ended(), CALLBACK_OUTPUTS_CHARS)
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
    Map<String, @Nullable Object> values = new TreeMap<>(run.inputs().timetableValues());
    values.put("params", Json.read(run.inputs().params()));
    return values;
  }

  /**
   * What the job reads under {@code outputs}, and beside that the sealed forms, if there are any.
   */
  private static Optional<Map<String, Object>> outputs(
      Run run, Job job, Supplier<BitSet> all, int maxChars) {
    List<TaskRun> read =
        new ArrayList<>(
            job.reads().contains(Job.ALL_OUTPUTS) ? run.tasks().among(all.get()) : List.of());
    job.reads().forEach(id -> run.tasks().withId(id).ifPresent(read::add));
    Map<String, Map<String, String>> outputs = new TreeMap<>();
    Map<String, Map<String, String>> sealed = new TreeMap<>();
    long chars = 0;
    for (TaskRun task : read) {
      Map<String, String> written = task.outputs().masked();
      if (outputs.put(task.id(), new TreeMap<>(written)) == null) {
        chars += task.id().length() + Json.write(written).length();
        if (!task.outputs().sealed().isEmpty()) {
          sealed.put(task.id(), new TreeMap<>(task.outputs().sealed()));
          chars += Json.write(task.outputs().sealed()).length();
        }
      }
      if (chars > maxChars) {
        return Optional.empty();
      }
    }
    return Optional.of(
        sealed.isEmpty()
            ? Map.of("outputs", outputs)
            : Map.of("outputs", outputs, ContextNames.SEALED_OUTPUTS, sealed));
  }
}

package dev.belfry.model.document;

import dev.belfry.model.template.ContextNames;
import dev.belfry.model.template.ContextSamples;
import dev.belfry.model.template.Occasion;
import dev.belfry.model.template.Offered;
import dev.belfry.model.text.Problems;
import dev.belfry.templates.Piece;
import dev.belfry.templates.Reference;
import dev.belfry.templates.Template;
import dev.belfry.templates.values.Budget;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks the templates of one document, each text once, and all within one budget. */
final class TemplateChecks {
  /**
   * What became of one template.
   *
   * @param outputs those of its references that name outputs
   * @param outlines what it might render as; none if there are errors
   */
  record Checked(
      List<InvalidValue> errors,
      boolean isText,
      List<Reference> outputs,
      List<List<Piece>> outlines) {}

  private record Use(String source, Occasion occasion) {}

  private static final Map<String, String> AIRFLOW_NAMES =
      Map.of(
          "execution_date", "use logical_date",
          "macros", "there are macros.ds_add, macros.ds_format and macros.timedelta",
          "var", "use vars.NAME",
          "conn", "use secrets.NAME",
          "ti", "use outputs.<task>.<key>",
          "task_instance", "use outputs.<task>.<key>",
          "dag_run", "use run_id or params",
          "dag", "use dag_id",
          "task", "use task_id");

  private final Offered offered;
  private final ContextSamples samples;
  private final Budget forAnyRun = new Budget();
  private final Budget forScheduledRuns = new Budget();
  private final Map<Use, Checked> results = new HashMap<>();

  TemplateChecks(Offered offered) {
    this.offered = offered;
    this.samples = new ContextSamples(offered);
  }

  Checked check(String source, Occasion occasion, Problems problems) {
    return results.computeIfAbsent(
        new Use(source, occasion), use -> judge(source, occasion, problems));
  }

  private Checked judge(String source, Occasion occasion, Problems problems) {
    List<InvalidValue> errors = new ArrayList<>();
    List<Reference> outputs = new ArrayList<>();
    try {
      Template template = Template.parse(source);
      for (Reference reference : template.references()) {
        try {
          check(reference, occasion, problems);
          if (reference.root().equals("outputs")) {
            outputs.add(reference);
          }
        } catch (InvalidValue e) {
          errors.add(e);
        }
      }
      if (errors.isEmpty()) {
        return new Checked(errors, template.isText(), outputs, outlinesOf(template, occasion));
      }
    } catch (InvalidValue e) {
      errors.add(e);
    }
    return new Checked(errors, false, outputs, List.of());
  }

  private List<List<Piece>> outlinesOf(Template template, Occasion occasion) {
    List<List<Piece>> outlines = template.check(samples.ofAnyRun(occasion), forAnyRun);
    if (!template.isText() && (offered.isScheduled() || occasion.hook() != null)) {
      template.checkUnconditional(samples.ofScheduledRun(occasion), forScheduledRuns);
    }
    return outlines;
  }

  private void check(Reference reference, Occasion occasion, Problems problems) {
    String root = reference.root();
    String key = reference.key().orElse(null);
    if (!occasion.has(root)) {
      if (!offered.isOpen()) {
        throw new InvalidValue(
            "the template uses the unknown name '" + root + "'", hint(root, occasion));
      }
    } else if (root.equals("outputs") && key != null && !offered.tasks().contains(key)) {
      throw new InvalidValue(
          "the template uses the outputs of '" + key + "', which is no task",
          hint(root, key, offered.tasks(), problems));
    } else if (root.equals("params")
        && key != null
        && !offered.paramNames().contains(key)
        && !reference.guarded()) {
      throw new InvalidValue(
          "the template uses the unknown param '" + key + "'",
          offered.paramNames().isEmpty()
              ? "declare it under params"
              : hint(root, key, offered.paramNames(), problems));
    } else if (ContextNames.OF_THE_WORKER.contains(root) && (key == null || !key.matches("\\w+"))) {
      throw new InvalidValue(
          "the template must name one of the " + (root.equals("env") ? "variables" : root),
          "write "
              + root
              + ".NAME, with letters, digits and _"
              + (root.equals("env") ? ", and | default for one that may be unset" : ""));
    } else if (root.equals("env") && key != null && key.startsWith("BELFRY_")) {
      throw new InvalidValue(
          "the variables that begin with BELFRY_ are the worker's own",
          "use secrets.NAME or vars.NAME");
    }
  }

  private String hint(String name, Occasion occasion) {
    if (ContextNames.FOR_CALLBACKS.contains(name) || name.equals(Occasion.RESPONSE)) {
      return name.equals(Occasion.RESPONSE)
          ? "only a request's outputs have it"
          : "only callbacks have it";
    }
    if (name.matches("(prev|next|yesterday|tomorrow)_(ds|execution_date).*")) {
      return "use ds | ds_add(-1), data_interval_start or data_interval_end";
    }
    if (offered.paramNames().contains(name)) {
      return "did you mean 'params." + name + "'?";
    }
    return Optional.ofNullable(AIRFLOW_NAMES.get(name))
        .or(() -> Spelling.hint(name, occasion.names()))
        .orElse("to keep braces for another program, put them between {% raw %} and {% endraw %}");
  }

  private static @Nullable String hint(
      String root, String key, Set<String> known, Problems problems) {
    return problems.isFull()
        ? null
        : known.stream()
            .filter(name -> name.startsWith(key + "-") || name.startsWith(key + "."))
            .findFirst()
            .map(name -> "write " + root + "['" + name + "']")
            .or(() -> Spelling.hint(key, known))
            .orElse(null);
  }
}

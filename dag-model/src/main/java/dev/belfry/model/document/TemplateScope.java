package dev.belfry.model.document;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.Job;
import dev.belfry.model.template.ContextNames;
import dev.belfry.model.template.Reference;
import dev.belfry.model.template.Template;
import dev.belfry.model.text.Field;
import dev.belfry.model.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the templates of one action may use. Checks them, and notes whose outputs they read. */
final class TemplateScope {
  /**
   * What a document offers to all its templates.
   *
   * @param open whether unknown names may turn up later, as those of a timetable plugin do
   */
  record Offered(Set<String> params, Set<String> tasks, boolean open) {
    /** A listener serves every DAG, so it can use a param only with a default. */
    static final Offered TO_LISTENERS = new Offered(Set.of(), Set.of(), false);
  }

  /** A use of another task's outputs, which can be checked once the graph is known. */
  record OutputUse(String task, Field where) {}

  private static final Map<String, String> AIRFLOW_NAMES =
      Map.of(
          "execution_date",
          "use logical_date",
          "macros",
          "use a filter, as in {{ ds | ds_add(-1) }}",
          "var",
          "use vars.NAME",
          "conn",
          "use secrets.NAME",
          "ti",
          "use outputs.<task>.<key>",
          "task_instance",
          "use outputs.<task>.<key>",
          "dag_run",
          "use run_id or params",
          "dag",
          "use dag_id",
          "task",
          "use task_id");

  private final Offered offered;
  private final List<String> names;
  private final List<OutputUse> uses = new ArrayList<>();

  TemplateScope(Offered offered, boolean forCallback) {
    this.offered = offered;
    this.names = forCallback ? ContextNames.FOR_CALLBACKS : ContextNames.FOR_TASKS;
  }

  List<OutputUse> outputUses() {
    return uses;
  }

  Optional<String> template(Field field) {
    field
        .as(Template::parse)
        .ifPresent(template -> template.references().forEach(reference -> check(reference, field)));
    return field.text();
  }

  private void check(Reference reference, Field field) {
    String root = reference.root();
    String key = reference.path().size() > 1 ? reference.path().get(1) : null;
    if (!names.contains(root)) {
      if (!offered.open()) {
        field.error(
            "the template uses the unknown name '" + root + "'",
            ContextNames.FOR_CALLBACKS.contains(root)
                ? "only callbacks have it"
                : Optional.ofNullable(AIRFLOW_NAMES.get(root))
                    .or(() -> Spelling.hint(root, names))
                    .orElse(
                        offered.params().contains(root)
                            ? "did you mean 'params." + root + "'?"
                            : null));
      }
    } else if (root.equals("outputs")) {
      if (key == null || offered.tasks().contains(key)) {
        uses.add(new OutputUse(requireNonNullElse(key, Job.ALL_OUTPUTS), field));
      } else {
        field.error(
            "the template uses the outputs of '" + key + "', which is no task",
            hint(root, key, offered.tasks(), field));
      }
    } else if (root.equals("params")
        && key != null
        && !offered.params().contains(key)
        && !reference.guarded()) {
      field.error(
          "the template uses the unknown param '" + key + "'",
          offered.params().isEmpty()
              ? "declare it under params"
              : hint(root, key, offered.params(), field));
    } else if ((root.equals("secrets") || root.equals("vars"))
        && (key == null || !key.matches("\\w+"))) {
      field.error(
          "the template must name one of the " + root,
          "write " + root + ".NAME, with letters, digits and _");
    }
  }

  private static @Nullable String hint(String root, String key, Set<String> known, Field field) {
    return field.problems().isFull()
        ? null
        : known.stream()
            .filter(name -> name.startsWith(key + "-") || name.startsWith(key + "."))
            .findFirst()
            .map(name -> "write " + root + "['" + name + "']")
            .or(() -> Spelling.hint(key, known))
            .orElse(null);
  }
}

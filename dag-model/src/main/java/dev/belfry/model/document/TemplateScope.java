package dev.belfry.model.document;

import dev.belfry.model.Job;
import dev.belfry.model.template.Occasion;
import dev.belfry.model.text.Field;
import dev.belfry.templates.Piece;
import dev.belfry.templates.Reference;
import dev.belfry.templates.values.Words;
import dev.belfry.text.InvalidValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads the templates of one action, and notes whose outputs they use. */
record TemplateScope(TemplateChecks checks, Occasion occasion, List<OutputUse> uses) {
  /** A use of outputs, which can be checked once all tasks are read. */
  record OutputUse(Reference reference, Field where) {
    String task() {
      return reference.key().orElse(Job.ALL_OUTPUTS);
    }
  }

  TemplateScope(TemplateChecks checks, Occasion occasion) {
    this(checks, occasion, new ArrayList<>());
  }

  boolean isForCallback() {
    return occasion.kind() != Occasion.Kind.TASK;
  }

  TemplateScope withResponse() {
    return new TemplateScope(checks, occasion.withResponse(), uses);
  }

  Optional<String> template(Field field) {
    return template(field, pieces -> {});
  }

  /** The check is given each way in which the template might render, and throws to refuse it. */
  Optional<String> template(Field field, Consumer<List<Piece>> check) {
    read(field, checked -> checked.outlines().forEach(check.andThen(TemplateScope::refuseWords)));
    return field.text();
  }

  void read(Field field, Consumer<TemplateChecks.Checked> check) {
    field.as(
        source -> {
          TemplateChecks.Checked checked = checks.check(source, occasion, field.problems());
          checked.errors().forEach(error -> field.error(error.problem(), error.hint()));
          checked.outputs().forEach(reference -> uses.add(new OutputUse(reference, field)));
          check.accept(checked);
          return source;
        });
  }

  private static void refuseWords(List<Piece> pieces) {
    for (Piece piece : pieces) {
      if (piece instanceof Piece.Value value && value.value() instanceof Words) {
        throw new InvalidValue(
            "only a script has words, and " + value + " is not in one", "use | join");
      }
    }
  }
}

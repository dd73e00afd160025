package dev.belfry.model.document;

import dev.belfry.model.Dag;
import dev.belfry.model.text.Problem;
import dev.belfry.text.InvalidValue;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of reading one document.
 *
 * @param dagId the id that it states, even if something else is wrong
 * @param dag null if there are errors, unless it was read as already published
 * @param text what to publish: the document as written, with the dates of its calendar files put in
 */
public record DagDocument(
    @Nullable String dagId, @Nullable Dag dag, String text, int line, List<Problem> problems) {
  static DagDocument unreadable(String text, InvalidValue cause) {
    return new DagDocument(
        null, null, text, 1, List.of(new Problem(1, 1, cause.problem(), cause.hint(), false)));
  }

  public List<Problem> errors() {
    return problems.stream().filter(problem -> !problem.warning()).toList();
  }

  DagDocument rejected(String message, @Nullable String hint) {
    return new DagDocument(
        dagId,
        null,
        text,
        line,
        Stream.concat(problems.stream(), Stream.of(new Problem(line, 1, message, hint, false)))
            .toList());
  }
}

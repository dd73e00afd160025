package dev.belfry.cli.control;

import dev.belfry.cli.common.Documents;
import dev.belfry.client.Cluster;
import dev.belfry.client.Ownership;
import dev.belfry.client.history.PublishedDag;
import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Verdict;
import dev.belfry.model.Dag;
import dev.belfry.model.StoredForm;
import dev.belfry.model.text.Diff;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the scheduler would answer to a publication, with the lines that would change. */
record Preview(Cluster cluster, @Nullable String source, boolean takeOver) {

  CommandResult of(Dag dag, String text, @Nullable PublishedDag present) {
    if (present == null) {
      return result(dag, Verdict.APPLIED, dag.id() + " would be new", List.of());
    }
    var ownership = new Ownership(dag.id(), present.inForce().getSource());
    boolean same = Arrays.equals(StoredForm.write(dag), StoredForm.write(Documents.dagOf(present)));
    Optional<String> objection = ownership.objection(source, takeOver);
    if (objection.isPresent() && !(same && source == null)) {
      return result(dag, Verdict.REFUSED, objection.get(), List.of());
    }
    String newOwner =
        Objects.equals(ownership.after(source), ownership.owner())
            ? ""
            : ", and would belong to the source " + source;
    if (same) {
      return result(
          dag,
          newOwner.isEmpty() ? Verdict.UNCHANGED : Verdict.APPLIED,
          dag.id() + " is unchanged" + newOwner,
          List.of());
    }
    return result(
        dag,
        Verdict.APPLIED,
        dag.id() + " would change from version " + present.inForce().getDagVersion() + newOwner,
        present
            .document(cluster)
            .map(old -> Diff.between(old, text))
            .orElse(List.of("(the text of that version is no longer kept)")));
  }

  private static CommandResult result(
      Dag dag, Verdict verdict, String message, List<String> details) {
    return new CommandResult(
        "", dag.id(), Instant.now(), verdict, message, details, null, true, null);
  }
}

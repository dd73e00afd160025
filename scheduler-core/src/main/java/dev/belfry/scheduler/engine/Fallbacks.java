package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.model.Dag;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.protocol.Follow;
import dev.belfry.protocol.Publication;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.registry.RegistryUnavailableException;
import dev.belfry.text.InvalidValue;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * One input for one DAG, and what is tried if its step fails. A failure costs the input, then the
 * DAG's schedule, and at worst the DAG, each time visibly.
 */
record Fallbacks<T>(
    Engine engine,
    Rows rows,
    String dagId,
    Input input,
    Moment moment,
    Function<Outcome, T> prepare) {
  T run() {
    try {
      var step = new Step(engine, rows, dagId, moment);
      return step.dag.getSetAside() == null ? take(step, step::catchUp) : whileSetAside(step);
    } catch (RuntimeException failure) {
      rethrowIfPassing(failure);
      try {
        return recover(failure);
      } catch (RuntimeException again) {
        rethrowIfPassing(again);
        return setAside(failure instanceof Unreadable ? failure : again, again);
      }
    }
  }

  private T take(Step step, Runnable first) {
    first.run();
    Outcome outcome = new Inputs(step).apply(input);
    Optional<CommandResult> unbinding = step.commands.unbinding();
    if (unbinding.isPresent()) {
      return prepare.apply(
          LastResort.open(engine, rows, dagId, moment).finishWithOnly(unbinding.get()));
    }
    T prepared = prepare.apply(outcome);
    step.versions.shareNewest();
    return prepared;
  }

  private T whileSetAside(Step step) {
    // A folder is published again at each start, which must not cost the runs of a DAG that this
    // release can read.
    boolean mayBeWhole =
        input instanceof Input.Wake
            ? step.dag.getSuspendedUntil() != null
            : replacesDag() && step.dag.getAwaitsUpgrade();
    if (mayBeWhole) {
      return take(
          step,
          () -> {
            new Comeback(step).run();
            step.held.applyOthers();
          });
    }
    return replacesDag() ? repair() : prepare.apply(new LastResort(step).take(input, "", false));
  }

  private T recover(RuntimeException failure) {
    Step step = LastResort.open(engine, rows, dagId, moment);
    boolean isAside = step.dag.getSetAside() != null;
    if (replacesDag() && (isAside || failure instanceof Unreadable)) {
      return repair();
    }
    if (isAside || (failure instanceof Unreadable && !(body() instanceof Command))) {
      return setAside(failure, failure);
    }
    if (body() instanceof Command command) {
      step.commands.answer(command, Answer.refused(reasonOf(failure)));
    } else if (body() instanceof Publication publication) {
      step.publishing.reject(publication, List.of(reasonOf(failure)));
    } else if (!(body() instanceof DeliveryReport)) {
      // Without its timetable, the DAG's other timers and its runs can go on.
      step.publishing.halt(reasonOf(failure));
      step.catchUp();
      return prepare.apply(new Inputs(step).apply(input).after(failure));
    }
    return prepare.apply(step.finish().after(failure));
  }

  /** Only what would be accepted is worth the runs that a repair cancels. */
  private T repair() {
    Step step = LastResort.open(engine, rows, dagId, moment);
    if (step.commands.answerAgain(
        body() instanceof Command command
            ? command.getCommandId()
            : ((Publication) requireNonNull(body())).getCommandId())) {
      return prepare.apply(step.finish());
    }
    if (body() instanceof Command command) {
      step.publishing
          .ownership()
          .objectionToPrune(command.getSource())
          .ifPresent(
              objection -> {
                throw new InvalidValue(objection);
              });
    }
    Dag successor =
        body() instanceof Publication publication
            ? step.publishing.requireAcceptable(publication)
            : null;
    return take(
        step,
        () -> {
          new Repair(step).run(successor);
          new Comeback(step).run();
          // Until the publication is applied, they would act on a stand-in.
          step.held.applyOthersSoon();
          if (successor != null) {
            successor
                .scheduling()
                .after()
                .forEach(followed -> step.send(followed, new Follow(dagId, false)));
          }
        });
  }

  private T setAside(RuntimeException cause, RuntimeException lastFailure) {
    var lastResort = new LastResort(LastResort.open(engine, rows, dagId, moment));
    lastResort.setAside(
        reasonOf(cause), cause instanceof Unreadable unreadable && unreadable.isVersion);
    return prepare.apply(
        lastResort
            .take(input, reasonOf(lastFailure), !(cause instanceof Unreadable))
            .after(lastFailure));
  }

  private boolean replacesDag() {
    return body() instanceof Publication
        || (body() instanceof Command command && command.getKind() == CommandKind.DELETE);
  }

  private @Nullable SpecificRecord body() {
    return input instanceof Input.Message message ? message.body() : null;
  }

  static String reasonOf(RuntimeException failure) {
    return failure instanceof BelfryException
        ? BelfryException.describe(failure)
        : "the scheduler failed: " + failure;
  }

  static void rethrowIfPassing(RuntimeException failure) {
    if (failure instanceof Rows.Failure
        || failure instanceof RegistryUnavailableException
        || Thread.currentThread().isInterrupted()) {
      throw failure;
    }
  }
}

package dev.belfry.scheduler.engine;

import dev.belfry.commands.CommandKind;
import dev.belfry.model.Dag;
import dev.belfry.scheduler.engine.operator.Answer;
import dev.belfry.scheduler.engine.operator.Publishing;
import dev.belfry.scheduler.engine.operator.Replies;
import dev.belfry.scheduler.engine.state.Failures;
import dev.belfry.scheduler.engine.state.Unreadable;
import dev.belfry.schemas.BelfryException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One input for one DAG, and what is tried if its step fails. Each try begins from the stored rows.
 * A failure costs the input, then the DAG's schedule, and at worst the DAG, each time visibly.
 */
final class Fallbacks<T> {
  private final Input.ToDag input;
  private final Supplier<DagStep> opener;
  private final Supplier<DagStep> withNewHead;
  private final Function<Outcome, T> prepare;

  Fallbacks(
      Input.ToDag input,
      Supplier<DagStep> opener,
      Supplier<DagStep> withNewHead,
      Function<Outcome, T> prepare) {
    this.input = input;
    this.opener = opener;
    this.withNewHead = withNewHead;
    this.prepare = prepare;
  }

  T run() {
    try {
      DagStep step = opener.get();
      return step.store.dag.setAsideBecause() == null
          ? take(step, step::catchUp)
          : whileSetAside(step);
    } catch (RuntimeException failure) {
      Failures.rethrowIfTransient(failure);
      try {
        return recover(failure);
      } catch (RuntimeException again) {
        Failures.rethrowIfTransient(again);
        return setAside(failure instanceof Unreadable ? failure : again, again);
      }
    }
  }

  private T take(DagStep step, Runnable first) {
    first.run();
    Outcome outcome = step.apply(input);
    Replies.Undo undo = step.parts.replies.undo().orElse(null);
    if (undo != null) {
      return prepare.apply(onlyAnswer(undo));
    }
    T prepared = prepare.apply(outcome);
    step.store.versions.shareNewest();
    return prepared;
  }

  /**
   * A dry run is carried out in full, so that it cannot differ from the real thing, and then
   * dropped.
   */
  private Outcome onlyAnswer(Replies.Undo undo) {
    DagStep step = reopen();
    if (!undo.isBinding()) {
      return step.finishWithOnly(undo.result());
    }
    step.parts.replies.send(undo.result());
    return step.finish();
  }

  private T whileSetAside(DagStep step) {
    // A folder is published again at each start, which must not cost the runs of a DAG that this
    // release can read.
    boolean mayBeWhole =
        input instanceof Input.Wake
            ? step.store.dag.expectsComeback()
            : replacesDag() && step.store.dag.awaitsUpgrade();
    if (mayBeWhole) {
      return take(
          step,
          () -> {
            step.comeBack();
            step.held.applyOthers();
          });
    }
    return replacesDag()
        ? repair(null)
        : prepare.apply(new LastResort(step, "", false).take(input));
  }

  private T recover(RuntimeException failure) {
    DagStep step = reopen();
    boolean isAside = step.store.dag.setAsideBecause() != null;
    if (replacesDag() && (isAside || failure instanceof Unreadable)) {
      return repair(failure);
    }
    if (isAside || (failure instanceof Unreadable && !(input instanceof Message.OfCommand))) {
      return setAside(failure, failure);
    }
    if (input instanceof Message.OfCommand command) {
      step.parts.replies.answer(command.body(), Answer.refused(reasonOf(failure)));
    } else if (input instanceof Message.OfPublication publication) {
      step.parts.publishing.reject(publication.body(), List.of(reasonOf(failure)));
    } else if (!(input instanceof Message.OfDelivery)) {
      // The timetable is the likeliest cause. Without it, the DAG's runs and other timers can go
      // on.
      step.parts.switches.pauseFor(reasonOf(failure));
      step.catchUp();
      return prepare.apply(step.apply(input).after(failure));
    }
    return prepare.apply(step.finish().after(failure));
  }

  /**
   * A repair cancels runs, so it is made only for a publication or a deletion that will be
   * accepted.
   *
   * @param failure what has shown the need for it; null if the DAG was set aside before
   */
  private T repair(@Nullable RuntimeException failure) {
    DagStep step = reopen();
    Publishing publishing = step.parts.publishing;
    if (step.parts.replies.repeat(commandId())) {
      return prepare.apply(step.finish());
    }
    Optional<String> problem;
    Dag successor;
    if (input instanceof Message.OfPublication publication) {
      Publishing.Reading reading = publishing.read(publication.body());
      problem = reading.firstProblem();
      successor = reading.dag();
    } else {
      problem = publishing.objectionTo(((Message.OfCommand) input).body());
      successor = null;
    }

    if (problem.isPresent()) {
      var refusal = new BelfryException(problem.get());
      return setAside(failure instanceof Unreadable ? failure : refusal, refusal);
    }
    return take(step, () -> repair(step, successor));
  }

  private static void repair(DagStep step, @Nullable Dag successor) {
    step.parts.repair().run(successor);
    step.comeBack();
    // Until the publication is applied, the held messages would act on a stand-in. So they wait.
    step.held.applyOthersSoon();
    if (successor != null) {
      step.parts.followers.ask(successor.scheduling().after());
    }
  }

  /**
   * @param cause why the DAG is set aside
   * @param lastFailure why the input could not be applied
   */
  private T setAside(RuntimeException cause, RuntimeException lastFailure) {
    var lastResort =
        new LastResort(reopen(), reasonOf(lastFailure), !(cause instanceof Unreadable));
    lastResort.setAside(
        reasonOf(cause), cause instanceof Unreadable unreadable && unreadable.isVersion);
    return prepare.apply(lastResort.take(input).after(lastFailure));
  }

  /** A DAG whose head row is lost is set aside at once, and only a repair brings it back. */
  private DagStep reopen() {
    try {
      return opener.get();
    } catch (Unreadable e) {
      DagStep step = withNewHead.get();
      LastResort.announce(step, BelfryException.describe(e), false);
      return step;
    }
  }

  /** Of an input that replaces the DAG. */
  private @Nullable String commandId() {
    return input instanceof Message.OfPublication publication
        ? publication.body().getCommandId()
        : ((Message.OfCommand) input).body().getCommandId();
  }

  private boolean replacesDag() {
    return input instanceof Message.OfPublication
        || (input instanceof Message.OfCommand command
            && command.body().getKind() == CommandKind.DELETE);
  }

  private static String reasonOf(RuntimeException failure) {
    return failure instanceof BelfryException
        ? BelfryException.describe(failure)
        : "the scheduler failed: " + failure;
  }
}

package dev.belfry.scheduler.local;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.CommandClient;
import dev.belfry.client.Wrappers;
import dev.belfry.client.history.Latest;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Verdict;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.model.Dag;
import dev.belfry.model.Limits;
import dev.belfry.model.Plugins;
import dev.belfry.model.Task;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Envelope;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.WorkerId;
import dev.belfry.scheduler.dispatch.ReadyIndex;
import dev.belfry.scheduler.engine.Engine;
import dev.belfry.scheduler.engine.Input;
import dev.belfry.scheduler.engine.Message;
import dev.belfry.scheduler.engine.Outcome;
import dev.belfry.scheduler.engine.state.Moment;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.scheduler.simulation.MemoryRows;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Event;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Drives the engine on the calling thread, until the run has ended and its attempts have too. */
public final class LocalRun {
  /** Carries out attempts. */
  public interface Worker {
    /** It must report exactly once, from any thread. */
    void start(Grant grant, Consumer<AttemptResult> report);

    void stop(AttemptId attempt);
  }

  private record Mail(String owner, SpecificRecord body) {}

  private static final WorkerId WORKER = new WorkerId("local", "1");

  private final Dag dag;
  private final Worker worker;
  private final Consumer<Event> events;
  private final Engine engine;
  private final Instant began = Instant.now();
  private final long beganNanos = System.nanoTime();
  private final MemoryRows rows = new MemoryRows();
  private final ReadyIndex ready = new ReadyIndex();
  private final BlockingQueue<Mail> inbox = new LinkedBlockingQueue<>();
  private volatile @Nullable String runId;
  private @Nullable Instant wakeAt;
  private @Nullable RunState ending;
  private int attempts;

  /** The DAG is one that {@link LocalDag} made. */
  public LocalRun(Dag dag, Plugins plugins, Worker worker, Consumer<Event> events) {
    this.dag = dag;
    this.worker = worker;
    this.events = events;
    this.engine = MemoryRows.newEngine(plugins, Limits.MAX_DURATION);
  }

  /** Throws {@link BelfryException} if the trigger is refused. */
  public RunState run(Command trigger) {
    apply(dag.id(), new Input.Definition(dag));
    // Only an installation knows a pool's size, and one slot can harm nothing that it protects.
    dag.tasks().stream()
        .map(Task::pool)
        .filter(Objects::nonNull)
        .distinct()
        .forEach(this::openPool);
    inbox.add(new Mail(dag.id(), trigger));
    while (ending == null || attempts > 0) {
      Mail mail = next();
      if (mail == null) {
        apply(dag.id(), new Input.Wake(now()));
      } else {
        attempts -= mail.body() instanceof AttemptResult ? 1 : 0;
        apply(mail.owner(), Message.of(Owner.of(mail.owner()), mail.body(), now()).orElseThrow());
      }
      startReadyTasks();
    }
    return ending;
  }

  /** From any thread. Teardowns still run. */
  public void cancel() {
    if (runId != null) {
      Command cancel = CommandClient.command(CommandKind.CANCEL, dag.id());
      cancel.setRunId(runId);
      inbox.add(new Mail(dag.id(), cancel));
    }
  }

  private void startReadyTasks() {
    while (!ready.queues().isEmpty()) {
      ReadyIndex.Turn turn = ready.takeTurn(ready.queues().iterator().next(), WORKER, 0, now());
      apply(turn.owner(), turn.slot());
    }
  }

  private void openPool(String pool) {
    Command command = CommandClient.command(CommandKind.SET_POOL, "");
    command.setPool(pool);
    command.setSlots(1);
    inbox.add(new Mail(new Owner.OfPool(pool).key(), command));
  }

  /** Null when a timer is due. */
  private @Nullable Mail next() {
    long wait = wakeAt == null ? Long.MAX_VALUE : Duration.between(now(), wakeAt).toMillis();
    try {
      return wait <= 0 ? null : inbox.poll(wait, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BelfryException("the run was interrupted", e);
    }
  }

  private void apply(String owner, Input input) {
    Outcome outcome =
        engine.apply(rows, Owner.of(owner), input, new Moment(now(), Instant.EPOCH, 0));
    if (outcome.failure() != null) {
      throw outcome.failure();
    }
    rows.apply(outcome);
    ready.update(owner, outcome.ready());
    if (owner.equals(dag.id())) {
      wakeAt = outcome.wakeAt();
    }
    outcome.outputs().forEach(this::pass);
  }

  private void pass(SpecificRecord output) {
    if (output instanceof Envelope envelope) {
      inbox.add(new Mail(envelope.getTo(), requireNonNull(Wrappers.bodyOf(envelope))));

    } else if (output instanceof Grant grant && grant.getKind() == GrantKind.START) {
      attempts++;
      worker.start(grant, result -> inbox.add(new Mail(dag.id(), result)));
    } else if (output instanceof Grant grant && grant.getKind() == GrantKind.STOP) {
      worker.stop(grant.getAttempt());
    } else if (output instanceof CommandResult answer && answer.getVerdict() == Verdict.REFUSED) {
      throw new BelfryException(answer.getMessage());
    } else if (output instanceof DagRunStateChanged run) {
      runId = run.getRunId();
      ending = Latest.hasEnded(run.getState()) ? run.getState() : null;
    }
    Event.from(output).ifPresent(events);
  }

  /** It goes on from the start, whatever the wall clock does. */
  private Instant now() {
    return began.plusNanos(System.nanoTime() - beganNanos).truncatedTo(ChronoUnit.MILLIS);
  }
}

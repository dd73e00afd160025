package dev.belfry.scheduler.engine;

import dev.belfry.client.CommandClient;
import dev.belfry.client.Wrappers;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.model.Plugins;
import dev.belfry.protocol.Envelope;
import dev.belfry.protocol.PoolAnswer;
import dev.belfry.protocol.PoolRequest;
import dev.belfry.protocol.PoolStatus;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.Ticket;
import dev.belfry.scheduler.engine.state.Moment;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.scheduler.simulation.MemoryRows;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;

/**
 * The pool named db, which takes the mail of a {@link Driven} DAG and requests that a test makes by
 * hand.
 */
final class DrivenPool {
  private static final Owner OWNER = new Owner.OfPool("db");

  final MemoryRows rows = new MemoryRows();
  final Load load = new Load();
  final List<Ticket> granted = new ArrayList<>();
  PoolStatus status;

  private final Engine engine = MemoryRows.newEngine(Plugins.NONE, Duration.ofMinutes(5));
  private final Driven dag;
  private final List<PoolAnswer> answers = new ArrayList<>();
  private int read;

  DrivenPool(Driven dag, int size) {
    this.dag = dag;
    resize(size);
  }

  void resize(int size) {
    Command command = CommandClient.command(CommandKind.SET_POOL, "");
    command.setPool("db");
    command.setSlots(size);
    send(command);
  }

  /** Returns the ticket of a DAG that exists nowhere else. */
  Ticket request(String dagId, int priority, Instant logicalDate) {
    var ticket = new Ticket(dagId, "r", "t", 1L);
    send(new PoolRequest(ticket, logicalDate, priority));
    return ticket;
  }

  /** The pool then takes all the steps that it asks for. */
  void send(SpecificRecord body) {
    Instant wakeAt = apply(Message.of(OWNER, body, dag.now).orElseThrow());
    while (wakeAt != null) {
      wakeAt = apply(new Input.Wake(dag.now));
    }
  }

  /** Reads what the DAG has sent so far. The DAG takes no step. */
  void readMail() {
    for (; read < dag.outputs.size(); read++) {
      if (dag.outputs.get(read) instanceof Envelope envelope
          && envelope.getTo().equals(OWNER.key())) {
        send(Wrappers.bodyOf(envelope));
      }
    }
  }

  /** Lets both go on until they have nothing more to say, which takes the beat of a status. */
  void converse() {
    do {
      answers.forEach(dag::send);
      answers.clear();
      readMail();
      if (answers.isEmpty()) {
        dag.pass(Duration.ofSeconds(1));
        readMail();
      }
    } while (!answers.isEmpty());
  }

  /** As {@code priority=tasks}. */
  List<String> line() {
    return status.getLine().stream().map(rank -> rank.getRank() + "=" + rank.getTasks()).toList();
  }

  private Instant apply(Input input) {
    Outcome outcome =
        engine.apply(load.counting(rows), OWNER, input, new Moment(dag.now, Instant.EPOCH, 0));
    load.add(outcome);
    rows.apply(outcome);
    for (SpecificRecord output : outcome.outputs()) {
      if (output instanceof Status told) {
        status = told.getPool();
      } else if (output instanceof Envelope envelope) {
        hear(envelope.getPoolAnswer());
      }
    }
    return outcome.wakeAt();
  }

  private void hear(PoolAnswer answer) {
    if (answer.getGranted()) {
      granted.add(answer.getTicket());
    }
    if (answer.getTicket().getDagId().equals("d")) {
      answers.add(answer);
    }
  }
}

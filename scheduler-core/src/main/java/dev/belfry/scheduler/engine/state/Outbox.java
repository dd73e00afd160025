package dev.belfry.scheduler.engine.state;

import dev.belfry.client.Wrappers;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.PoolRelease;
import dev.belfry.protocol.Ticket;
import dev.belfry.protocol.WorkerId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;

/** The events and messages of one step. They commit with its rows, or not at all. */
public final class Outbox {
  /** One DAG must not hold up its partition, so work that can go on later stops at this many. */
  private static final int BUDGET = 500;

  private final Instant now;
  private final List<SpecificRecord> outputs = new ArrayList<>();
  private final List<SpecificRecord> releases = new ArrayList<>();

  Outbox(Instant now) {
    this.now = now;
  }

  public void emit(SpecificRecord output) {
    outputs.add(output);
  }

  public void send(String dagId, SpecificRecord body) {
    outputs.add(Wrappers.envelope(dagId, now, body));
  }

  public void tellToStop(WorkerId worker, AttemptId attempt) {
    emit(new Grant(attempt, worker, GrantKind.STOP, "", "{}", null, 0L, List.of(), 0L, 0L, 0L, 0L));
  }

  public boolean hasBudget() {
    return outputs.size() < BUDGET;
  }

  /**
   * One step may free a permit and ask for another. The release goes out last, so that the pool
   * chooses among all who want the permit.
   */
  void release(String pool, Ticket ticket) {
    releases.add(Wrappers.envelope(new Owner.OfPool(pool).key(), now, new PoolRelease(ticket)));
  }

  public List<SpecificRecord> all() {
    List<SpecificRecord> all = new ArrayList<>(outputs);
    all.addAll(releases);
    return all;
  }
}

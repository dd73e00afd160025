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
  /** One DAG must not hold up its partition, so work that can go on later stops at either. */
  private static final int MAX_OUTPUTS = 500;

  private static final int MAX_ROWS = 2000;

  private final Instant now;
  private final Table table;
  private final List<SpecificRecord> outputs = new ArrayList<>();
  private final List<SpecificRecord> departures = new ArrayList<>();
  private final List<SpecificRecord> releases = new ArrayList<>();

  Outbox(Instant now, Table table) {
    this.now = now;
    this.table = table;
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

  /** Whether the step has put out and touched little enough to take on more work. */
  public boolean hasBudget() {
    return outputs.size() + departures.size() + releases.size() < MAX_OUTPUTS
        && table.touched() < MAX_ROWS;
  }

  /**
   * For a ticket that has no permit. It leaves before any is freed, or it might be given that one.
   */
  void leaveLine(String pool, Ticket ticket) {
    departures.add(releaseOf(pool, ticket));
  }

  /**
   * One step may free a permit and ask for another. The release goes out last, so that the pool
   * chooses among all who want the permit.
   */
  void release(String pool, Ticket ticket) {
    releases.add(releaseOf(pool, ticket));
  }

  private SpecificRecord releaseOf(String pool, Ticket ticket) {
    return Wrappers.envelope(new Owner.OfPool(pool).key(), now, new PoolRelease(ticket));
  }

  public List<SpecificRecord> all() {
    List<SpecificRecord> all = new ArrayList<>(outputs);
    all.addAll(departures);
    all.addAll(releases);
    return all;
  }
}

package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Wrappers;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.state.HeldRow;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.avro.specific.SpecificRecord;

/** The messages that came for a DAG while it was set aside, in their order. */
public final class HeldQueue {
  private static final String RESULTS = Keys.HELD + "result/";
  private static final String OTHERS = Keys.HELD + "other/";

  private final Table table;
  private final DagState dag;

  HeldQueue(Table table, DagState dag) {
    this.table = table;
    this.dag = dag;
  }

  /**
   * Puts a message at the end.
   *
   * @param suspect whether applying it is what failed
   */
  public void add(SpecificRecord body, Instant sentAt, boolean suspect) {
    boolean isReport = body instanceof AttemptResult || body instanceof DeliveryReport;
    table.insert(
        (body instanceof AttemptResult ? RESULTS : OTHERS) + Keys.sortable(dag.nextNumber()),
        new HeldRow(
            sentAt,
            isReport ? null : Wrappers.envelope(dag.id(), sentAt, body),
            isReport ? Wrappers.report(body) : null,
            suspect));
  }

  /** Takes them all, since there are no more of them than there were running attempts. */
  public void takeResults(BiConsumer<SpecificRecord, Instant> taker) {
    take(RESULTS, Integer.MAX_VALUE, taker);
  }

  public void takeOthers(int limit, BiConsumer<SpecificRecord, Instant> taker) {
    take(OTHERS, limit, taker);
  }

  public boolean hasOthers() {
    return !table.under(OTHERS, 1, HeldRow.class).isEmpty();
  }

  public void dropSuspects() {
    table
        .under(Keys.HELD, Integer.MAX_VALUE, HeldRow.class)
        .forEach(
            (key, held) -> {
              if (held.getSuspect()) {
                table.delete(key);
              }
            });
  }

  private void take(String prefix, int limit, BiConsumer<SpecificRecord, Instant> taker) {
    table
        .under(prefix, limit, HeldRow.class)
        .forEach(
            (key, held) -> {
              table.delete(key);
              SpecificRecord wrapper =
                  held.getReport() != null ? held.getReport() : requireNonNull(held.getEnvelope());
              Optional.ofNullable(Wrappers.bodyOf(wrapper))
                  .ifPresent(body -> taker.accept(body, held.getSentAt()));
            });
  }
}

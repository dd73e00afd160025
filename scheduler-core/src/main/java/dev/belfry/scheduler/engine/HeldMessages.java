package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.protocol.Follow;
import dev.belfry.protocol.Watch;
import dev.belfry.schemas.Wrappers;
import dev.belfry.state.HeldRow;
import dev.belfry.state.TimerKind;
import org.apache.avro.specific.SpecificRecord;

/** What came for a DAG while it was set aside. */
record HeldMessages(Step step) {
  private static final String RESULTS = Keys.HELD + "result/";
  private static final String OTHERS = Keys.HELD + "other/";
  private static final int MAX_PER_STEP = 100;

  /**
   * @param suspect whether applying it is what failed
   */
  void hold(Input.Message message, boolean suspect) {
    SpecificRecord body = message.body();
    boolean isReport = body instanceof AttemptResult || body instanceof DeliveryReport;
    step.table.insert(
        (body instanceof AttemptResult ? RESULTS : OTHERS) + Keys.sortable(step.nextNumber()),
        new HeldRow(
            message.sentAt(),
            isReport ? null : Wrappers.envelope(step.dagId, message.sentAt(), body),
            isReport ? Wrappers.report(body) : null,
            suspect));
  }

  /** Whether this would overtake a held message that it takes back. */
  boolean mustQueue(SpecificRecord body) {
    return (body instanceof Watch || body instanceof Follow)
        && step.timers.ofDag().due(TimerKind.HELD) != null;
  }

  /** They come before any timer, and there are no more of them than there were running attempts. */
  void applyResults() {
    step.table.under(RESULTS, Integer.MAX_VALUE, HeldRow.class).forEach(this::apply);
  }

  void applyOthers() {
    step.table.under(OTHERS, MAX_PER_STEP, HeldRow.class).forEach(this::apply);
    applyOthersSoon();
  }

  void applyOthersSoon() {
    if (!step.table.under(OTHERS, 1, HeldRow.class).isEmpty()) {
      step.timers.set(step.timers.ofDag(), TimerKind.HELD, step.now);
    }
  }

  void dropSuspects() {
    step.table
        .under(Keys.HELD, Integer.MAX_VALUE, HeldRow.class)
        .forEach(
            (key, held) -> {
              if (held.getSuspect()) {
                step.table.delete(key);
              }
            });
  }

  private void apply(String key, HeldRow held) {
    step.table.delete(key);
    SpecificRecord body =
        Wrappers.bodyOf(
            held.getReport() != null ? held.getReport() : requireNonNull(held.getEnvelope()));
    if (body != null) {
      new Inputs(step).receive(new Input.Message(body, held.getSentAt()));
    }
  }
}

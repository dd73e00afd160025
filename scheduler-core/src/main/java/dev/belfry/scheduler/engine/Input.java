package dev.belfry.scheduler.engine;

import dev.belfry.model.Dag;
import dev.belfry.protocol.WorkerId;
import java.time.Instant;

/** Something that happens to one DAG or pool. To a pool, any but a message only means "go on". */
public sealed interface Input permits Input.ToDag, Message {
  /** An input that a DAG takes. */
  sealed interface ToDag extends Input
      permits Message.ToDag, Definition, Wake, Refresh, WorkerJoined, WorkerLeft, FreeSlot {
    void deliverTo(Handler handler);
  }

  /**
   * It has a method for each kind, so a new kind does not compile until every handler has one too.
   */
  interface Handler {
    void on(Message.ToDag message);

    void on(Definition definition);

    void on(Wake wake);

    void on(Refresh refresh);

    void on(WorkerJoined joined);

    void on(WorkerLeft left);

    void on(FreeSlot slot);
  }

  /** A DAG that has no document, for a run without a server. */
  record Definition(Dag dag) implements ToDag {
    @Override
    public void deliverTo(Handler handler) {
      handler.on(this);
    }
  }

  /** Every report written up to this time has been applied, so timers due by then may fire. */
  record Wake(Instant upTo) implements ToDag {
    @Override
    public void deliverTo(Handler handler) {
      handler.on(this);
    }
  }

  /**
   * The scheduler has been upgraded or its clock has jumped, which an idle DAG would not otherwise
   * learn.
   */
  record Refresh() implements ToDag {
    @Override
    public void deliverTo(Handler handler) {
      handler.on(this);
    }
  }

  /** A worker has started again, or is the first to serve a queue. */
  record WorkerJoined(WorkerId worker) implements ToDag {
    @Override
    public void deliverTo(Handler handler) {
      handler.on(this);
    }
  }

  /** A worker has shut down before it had the answers to this credit and those after it. */
  record WorkerLeft(WorkerId worker, long unansweredFrom) implements ToDag {
    @Override
    public void deliverTo(Handler handler) {
      handler.on(this);
    }
  }

  /**
   * One slot of a worker's credit, for the best task that this run has on this queue.
   *
   * @param turn higher than any that the partition has given before
   */
  record FreeSlot(WorkerId worker, long credit, String queue, String runKey, long turn)
      implements ToDag {
    @Override
    public void deliverTo(Handler handler) {
      handler.on(this);
    }
  }
}

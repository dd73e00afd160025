package dev.belfry.scheduler.engine;

import dev.belfry.commands.Command;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.protocol.Follow;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.PoolAnswer;
import dev.belfry.protocol.PoolBacklog;
import dev.belfry.protocol.PoolRelease;
import dev.belfry.protocol.PoolRequest;
import dev.belfry.protocol.PoolWithdrawal;
import dev.belfry.protocol.Publication;
import dev.belfry.protocol.RunSucceeded;
import dev.belfry.protocol.Watch;
import dev.belfry.protocol.WatchAnswer;
import dev.belfry.scheduler.engine.state.Owner;
import java.time.Instant;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecord;

/** An input that came through Kafka: from a client, a worker, another DAG or a pool. */
public sealed interface Message extends Input {
  SpecificRecord body();

  Instant sentAt();

  /** Empty if that kind of owner takes no such record. */
  static Optional<Message> of(Owner owner, SpecificRecord body, Instant sentAt) {
    return owner.match(
        dag -> toDag(body, sentAt).map(Message.class::cast),
        pool -> toPool(body, sentAt).map(Message.class::cast));
  }

  static Optional<ToDag> toDag(SpecificRecord body, Instant sentAt) {
    ToDag message = null;
    if (body instanceof AttemptResult result) {
      message = new OfResult(result, sentAt);
    } else if (body instanceof Heartbeat heartbeat) {
      message = new OfHeartbeat(heartbeat, sentAt);
    } else if (body instanceof DeliveryReport report) {
      message = new OfDelivery(report, sentAt);
    } else if (body instanceof Publication publication) {
      message = new OfPublication(publication, sentAt);
    } else if (body instanceof Command command) {
      message = new OfCommand(command, sentAt);
    } else if (body instanceof PoolAnswer answer) {
      message = new OfPoolAnswer(answer, sentAt);
    } else if (body instanceof Watch watch) {
      message = new OfWatch(watch, sentAt);
    } else if (body instanceof WatchAnswer answer) {
      message = new OfWatchAnswer(answer, sentAt);
    } else if (body instanceof Follow follow) {
      message = new OfFollow(follow, sentAt);
    } else if (body instanceof RunSucceeded success) {
      message = new OfSuccess(success, sentAt);
    }
    return Optional.ofNullable(message);
  }

  private static Optional<ToPool> toPool(SpecificRecord body, Instant sentAt) {
    ToPool message = null;
    if (body instanceof PoolRequest request) {
      message = new OfPoolRequest(request, sentAt);
    } else if (body instanceof PoolRelease release) {
      message = new OfPoolRelease(release, sentAt);
    } else if (body instanceof PoolWithdrawal withdrawal) {
      message = new OfPoolWithdrawal(withdrawal, sentAt);
    } else if (body instanceof PoolBacklog backlog) {
      message = new OfPoolBacklog(backlog, sentAt);
    } else if (body instanceof Command command) {
      message = new OfPoolCommand(command, sentAt);
    }
    return Optional.ofNullable(message);
  }

  /** A message that a DAG takes. */
  sealed interface ToDag extends Message, Input.ToDag {
    void deliverTo(DagHandler handler);

    @Override
    default void deliverTo(Input.Handler handler) {
      handler.on(this);
    }
  }

  /** A message that a pool takes. */
  sealed interface ToPool extends Message {
    void deliverTo(PoolHandler handler);
  }

  /**
   * It has a method for each kind, so a new kind does not compile until every handler has one too.
   */
  interface DagHandler {

    void on(OfResult message);

    void on(OfHeartbeat message);

    void on(OfDelivery message);

    void on(OfPublication message);

    void on(OfCommand message);

    void on(OfPoolAnswer message);

    void on(OfWatch message);

    void on(OfWatchAnswer message);

    void on(OfFollow message);

    void on(OfSuccess message);
  }

  /** The same for a pool. */
  interface PoolHandler {
    void on(OfPoolRequest message);

    void on(OfPoolRelease message);

    void on(OfPoolWithdrawal message);

    void on(OfPoolBacklog message);

    void on(OfPoolCommand message);
  }

  record OfResult(AttemptResult body, Instant sentAt) implements ToDag {
    @Override
    public void deliverTo(DagHandler handler) {
      handler.on(this);
    }
  }

  record OfHeartbeat(Heartbeat body, Instant sentAt) implements ToDag {
    @Override
    public void deliverTo(DagHandler handler) {
      handler.on(this);
    }
  }

  record OfDelivery(DeliveryReport body, Instant sentAt) implements ToDag {
    @Override
    public void deliverTo(DagHandler handler) {
      handler.on(this);
    }
  }

  record OfPublication(Publication body, Instant sentAt) implements ToDag {
    @Override
    public void deliverTo(DagHandler handler) {
      handler.on(this);
    }
  }

  record OfCommand(Command body, Instant sentAt) implements ToDag {
    @Override
    public void deliverTo(DagHandler handler) {
      handler.on(this);
    }
  }

  record OfPoolAnswer(PoolAnswer body, Instant sentAt) implements ToDag {
    @Override
    public void deliverTo(DagHandler handler) {
      handler.on(this);
    }
  }

  record OfWatch(Watch body, Instant sentAt) implements ToDag {
    @Override
    public void deliverTo(DagHandler handler) {
      handler.on(this);
    }
  }

  record OfWatchAnswer(WatchAnswer body, Instant sentAt) implements ToDag {
    @Override
    public void deliverTo(DagHandler handler) {
      handler.on(this);
    }
  }

  record OfFollow(Follow body, Instant sentAt) implements ToDag {
    @Override
    public void deliverTo(DagHandler handler) {
      handler.on(this);
    }
  }

  record OfSuccess(RunSucceeded body, Instant sentAt) implements ToDag {
    @Override
    public void deliverTo(DagHandler handler) {
      handler.on(this);
    }
  }

  record OfPoolRequest(PoolRequest body, Instant sentAt) implements ToPool {
    @Override
    public void deliverTo(PoolHandler handler) {
      handler.on(this);
    }
  }

  record OfPoolRelease(PoolRelease body, Instant sentAt) implements ToPool {
    @Override
    public void deliverTo(PoolHandler handler) {
      handler.on(this);
    }
  }

  record OfPoolWithdrawal(PoolWithdrawal body, Instant sentAt) implements ToPool {
    @Override
    public void deliverTo(PoolHandler handler) {
      handler.on(this);
    }
  }

  record OfPoolBacklog(PoolBacklog body, Instant sentAt) implements ToPool {
    @Override
    public void deliverTo(PoolHandler handler) {
      handler.on(this);
    }
  }

  record OfPoolCommand(Command body, Instant sentAt) implements ToPool {
    @Override
    public void deliverTo(PoolHandler handler) {
      handler.on(this);
    }
  }
}

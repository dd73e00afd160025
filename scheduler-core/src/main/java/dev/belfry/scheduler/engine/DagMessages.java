package dev.belfry.scheduler.engine;

import dev.belfry.model.text.Times;
import java.time.Instant;

/** Takes each message for a DAG to the class that acts on it. */
final class DagMessages implements Message.DagHandler {
  private final Instant now;
  private final Wiring parts;

  DagMessages(Instant now, Wiring parts) {
    this.now = now;
    this.parts = parts;
  }

  @Override
  public void on(Message.OfResult message) {
    parts.results.receive(message.body(), sentAt(message));
  }

  @Override
  public void on(Message.OfHeartbeat message) {
    parts.watchdog.heartbeat(message.body());
  }

  @Override
  public void on(Message.OfDelivery message) {
    parts.callbackRetries.receive(message.body());
  }

  @Override
  public void on(Message.OfPublication message) {
    parts.publishing.receive(message.body(), sentAt(message));
  }

  @Override
  public void on(Message.OfCommand message) {
    parts.commands().receive(message.body(), sentAt(message));
  }

  @Override
  public void on(Message.OfPoolAnswer message) {
    parts.poolGate.receive(message.body());
  }

  @Override
  public void on(Message.OfWatch message) {
    parts.incomingWaits.receive(message.body());
  }

  @Override
  public void on(Message.OfWatchAnswer message) {
    parts.outgoingWaits.receive(message.body());
  }

  @Override
  public void on(Message.OfFollow message) {
    parts.followers.receive(message.body());
  }

  @Override
  public void on(Message.OfSuccess message) {
    parts.followers.receive(message.body());
  }

  /** The broker's clock may be ahead of this one. */
  private Instant sentAt(Message message) {
    return Times.earlier(message.sentAt(), now);
  }
}

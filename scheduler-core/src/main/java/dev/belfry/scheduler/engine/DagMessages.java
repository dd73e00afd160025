package dev.belfry.scheduler.engine;

import dev.belfry.model.text.Times;
import java.time.Instant;

/** Takes each message for a DAG to the class that acts on it. */
final class DagMessages implements Message.DagHandler {
  private final Instant now;
  private final Rules rules;

  DagMessages(Instant now, Rules rules) {
    this.now = now;
    this.rules = rules;
  }

  @Override
  public void on(Message.OfClaim message) {
    rules.grants.claim(message.body());
  }

  @Override
  public void on(Message.OfResult message) {
    rules.results.receive(message.body(), sentAt(message));
  }

  @Override
  public void on(Message.OfHeartbeat message) {
    rules.watchdog.heartbeat(message.body());
  }

  @Override
  public void on(Message.OfDelivery message) {
    rules.callbackRetries.receive(message.body());
  }

  @Override
  public void on(Message.OfPublication message) {
    rules.publishing.receive(message.body(), sentAt(message));
  }

  @Override
  public void on(Message.OfCommand message) {
    rules.commands().receive(message.body(), sentAt(message));
  }

  @Override
  public void on(Message.OfPoolAnswer message) {
    rules.poolGate.receive(message.body());
  }

  @Override
  public void on(Message.OfWatch message) {
    rules.incomingWaits.receive(message.body());
  }

  @Override
  public void on(Message.OfWatchAnswer message) {
    rules.outgoingWaits.receive(message.body());
  }

  @Override
  public void on(Message.OfFollow message) {
    rules.followers.receive(message.body());
  }

  @Override
  public void on(Message.OfSuccess message) {
    rules.followers.receive(message.body());
  }

  /** The broker's clock may be ahead of this one. */
  private Instant sentAt(Message message) {
    return Times.earlier(message.sentAt(), now);
  }
}

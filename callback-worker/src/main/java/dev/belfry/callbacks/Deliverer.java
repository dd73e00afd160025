package dev.belfry.callbacks;

import dev.belfry.events.Callback;
import dev.belfry.protocol.Delivery;
import dev.belfry.worker.ActionResult;
import dev.belfry.worker.Execution;
import dev.belfry.worker.Work;
import dev.belfry.worker.WorkRunner;
import java.time.Duration;
import java.util.function.Consumer;

/** Runs one attempt at a callback, and passes on what it prints line by line. */
public record Deliverer(WorkRunner runner, Consumer<String> output) {
  private static final int MAX_LINE_CHARS = 4000;

  /**
   * @param started is given the handle by which the attempt can be stopped
   */
  ActionResult deliver(Delivery delivery, Consumer<Execution> started) {
    Callback callback = delivery.getCallback();
    var line = new StringBuilder();
    var execution =
        new Execution(
            Duration.ofMillis(callback.getTimeoutMs()),
            null,
            Duration.ofSeconds(2),
            text -> print(line, text));
    started.accept(execution);
    ActionResult result =
        runner.run(
            new Work(
                callback.getAction(),
                () -> CallbackContext.valuesOf(delivery),
                delivery.getCallbackId(),
                delivery.getProgress()),
            execution);
    print(line, "\n");
    return result;
  }

  private void print(StringBuilder line, String text) {
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      if (letter != '\n') {
        line.append(letter);
      }
      if ((letter == '\n' && !line.isEmpty()) || line.length() == MAX_LINE_CHARS) {
        output.accept(line.toString());
        line.setLength(0);
      }
    }
  }
}

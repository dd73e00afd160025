package dev.belfry.worker;

import dev.belfry.client.Threads;
import dev.belfry.schemas.BelfryException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** What an action works with, for the length of one attempt. */
final class Attempt {
  private static final ExecutorService BLOCKING =
      Executors.newCachedThreadPool(Threads.named("action"));

  final Work work;
  final Execution execution;
  final Masker masker;
  final Rendering rendering;
  final LogTail tail;

  Attempt(Work work, Execution execution, ActionSettings settings) {
    var secrets = new Secrets(settings);
    this.work = work;
    this.execution = execution;
    this.masker = secrets.masker();
    this.rendering =
        new Rendering(
            work.values().get(),
            secrets,
            settings.seal(),
            () -> execution.stopReason().isPresent());
    this.tail = new LogTail(masker);
  }

  void log(String text) {
    write(masker.maskMore(text));
  }

  void endLog() {
    write(masker.rest());
  }

  private void write(String masked) {
    tail.append(masked);
    execution.log.append(masked);
  }

  /** Work may ignore its interruption. So it runs on another thread, which can be left behind. */
  ActionResult onOtherThread(Callable<ActionResult> work) {
    var result = new CompletableFuture<ActionResult>();
    Future<?> running = start(work, result);
    return execution.await(result, () -> running.cancel(true));
  }

  static Future<?> start(Callable<ActionResult> work, CompletableFuture<ActionResult> result) {
    return BLOCKING.submit(
        () -> {
          try {
            result.complete(work.call());
          } catch (Throwable e) {
            result.complete(ActionResult.failed(BelfryException.describe(e)));
          }
        });
  }
}

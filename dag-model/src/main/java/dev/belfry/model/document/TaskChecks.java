package dev.belfry.model.document;

import dev.belfry.model.Task;
import dev.belfry.model.TriggerRule;
import dev.belfry.model.text.Field;
import java.util.List;

/**
 * Finds the keys of a valid task that its other keys leave without effect. It looks only at those
 * that the task has itself, since {@code default_args} need not suit every task.
 */
record TaskChecks(Field written, Task task) {
  private static final List<String> RETRY_TIMING =
      List.of("retry_delay", "retry_backoff", "max_retry_delay");

  void check() {
    if (task.order().teardownOf() != null) {
      checkTeardown();
    } else {
      checkTriggerRule(written.get("trigger_rule"));
    }
    checkRetries();
  }

  private void checkTeardown() {
    Field rule = written.get("trigger_rule");
    if (rule.isSet() && !rule.is("all_done")) {
      rule.error(
          "a teardown runs however its upstream tasks ended",
          "remove it, or remove teardown_of to clean up only in some cases");
    }
    for (String key : List.of("depends_on_past", "wait_for_downstream")) {
      if (written.get(key).flag(false)) {
        refuseWait(written.get(key));
      }
    }
    if (!written.get("wait_for").items().isEmpty()) {
      refuseWait(written.get("wait_for"));
    }
  }

  private void refuseWait(Field wait) {
    wait.error(
        "a teardown does not wait for it, so that nothing is left set up",
        "remove it, or move it to '" + task.order().teardownOf() + "'");
  }

  private void checkTriggerRule(Field rule) {
    if (!rule.isSet()) {
      return;
    }
    if (!task.upstream().isEmpty()) {
      if (task.rule() == TriggerRule.ALWAYS) {
        rule.warn(
            "with always, the task does not wait for its upstream tasks",
            "to run after them, however they end, use all_done");
      }
      return;
    }
    String hint = "add upstream, or remove trigger_rule";
    switch (task.rule()) {
      case ALL_SUCCESS, ALWAYS -> {}
      case ONE_FAILED, ALL_FAILED, ALL_SKIPPED ->
          rule.error("the task has no upstream tasks, so it would run at once, every time", hint);
      default -> rule.warn("it has no effect, because the task has no upstream tasks", hint);
    }
  }

  private void checkRetries() {
    boolean polls = task.poll() != null;
    boolean hasRetries = task.job().retry().retries() > 0;
    if (polls && hasRetries && written.get("retries").isSet()) {
      written
          .get("retries")
          .error(
              "a task that polls is never retried, not even after the poll's timeout",
              "remove retries, and let the poll's timeout say how long to try");
    } else if (polls || !hasRetries) {
      warnOfRetryTiming(
          written, polls ? "a task that polls is never retried" : "the task has no retries");
    }
  }

  static void warnOfRetryTiming(Field holder, String reason) {
    RETRY_TIMING.stream()
        .map(holder::get)
        .filter(Field::isSet)
        .forEach(key -> key.warn("it has no effect, because " + reason, null));
  }
}

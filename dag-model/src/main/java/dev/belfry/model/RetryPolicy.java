package dev.belfry.model;

import java.time.Duration;
import org.apache.commons.lang3.ObjectUtils;

/** How often to try again, and after how long. */
public record RetryPolicy(int retries, Duration delay, double backoff, Duration maxDelay) {
  public static final RetryPolicy FOR_TASKS =
      new RetryPolicy(0, Duration.ofMinutes(5), 1, Duration.ofDays(1));
  public static final RetryPolicy FOR_CALLBACKS =
      new RetryPolicy(8, Duration.ofSeconds(10), 2, Duration.ofDays(1));

  /** The same, but at least as long as a server asked for, up to the longest delay. */
  public Duration delayBefore(int retry, Duration asked) {
    return ObjectUtils.max(delayBefore(retry), ObjectUtils.min(asked, maxDelay));
  }

  /** Retries count from 1. */
  public Duration delayBefore(int retry) {
    return Duration.ofMillis(
        Math.round(
            Math.min(
                delay.toMillis() * Math.pow(backoff, retry - 1.0), (double) maxDelay.toMillis())));
  }
}

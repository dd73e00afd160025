package dev.belfry.model.timetable;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.Limits;
import dev.belfry.model.Plugins;
import dev.belfry.model.text.Durations;
import dev.belfry.plugin.RunContext;
import dev.belfry.plugin.Slot;
import dev.belfry.plugin.Timetable;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import dev.belfry.text.InvalidValue;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Calls a plugin on another thread, so that whatever it does costs its caller a bounded time and a
 * {@link TimetableFault}.
 */
final class GuardedTimetable implements Timetable {
  private static final Duration SLOW = Duration.ofMillis(10);

  /** Far more than a call should take, to allow for a busy machine and for loading classes. */
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  private static final ExecutorService CALLERS =
      Executors.newCachedThreadPool(
          BasicThreadFactory.builder().namingPattern("belfry-timetable-%d").daemon(true).build());

  /**
   * The plugins with a call that has ignored its interruption. More calls would only pile up behind
   * it.
   */
  private static final Set<Object> STUCK = ConcurrentHashMap.newKeySet();

  private final String name;
  private final Timetable plugin;
  private final Object identity;

  /** The time lately spent in slow calls. It drains at half the speed of the clock. */
  private long owedNanos;

  private long lastCall = System.nanoTime();

  GuardedTimetable(String name, Map<String, @Nullable Object> config, Plugins plugins) {
    this.name = name;
    this.identity = List.of(plugins, name, config);
    try {
      this.plugin = plugins.create(Timetable.class, name);
    } catch (InvalidValue | ServiceConfigurationError e) {
      throw new TimetableFault(name, "cannot be loaded: " + e.getMessage());
    }
    call(
        () -> {
          plugin.configure(Collections.unmodifiableMap(config));
          return true;
        });
  }

  @Override
  public Optional<ZonedDateTime> nextSlot(ZonedDateTime after) {
    ZonedDateTime asked = after.truncatedTo(ChronoUnit.MILLIS);
    Optional<ZonedDateTime> slot =
        call(() -> plugin.nextSlot(asked)).map(time -> usable(time, after.getZone()));
    if (slot.isPresent() && !slot.get().isAfter(after)) {
      throw new TimetableFault(
          name,
          "does not advance: asked for the slot after "
              + asked.toInstant()
              + ", it gave "
              + slot.get().toInstant());
    }
    return slot;
  }

  @Override
  public ZonedDateTime runAfter(Slot slot) {
    return usable(call(() -> plugin.runAfter(slot)), slot.time().getZone());
  }

  @Override
  public RunContext context(Slot slot) {
    // Finding the slot before takes many calls, which should not count against this one.
    var unused = slot.previous();
    RunContext context = call(() -> plugin.context(slot));
    if (Json.write(context.values()).length() > Limits.VALUES_BYTES) {
      throw new TimetableFault(name, "gave values over the limit of 64 KB");
    }
    ZoneId zone = slot.time().getZone();
    return new RunContext(
        usable(context.intervalStart(), zone),
        usable(context.intervalEnd(), zone),
        context.values());
  }

  private ZonedDateTime usable(@Nullable ZonedDateTime time, ZoneId zone) {
    if (time == null || time.getYear() < 1 || time.getYear() > 9999) {
      throw new TimetableFault(name, "gave the time " + time);
    }
    return time.withZoneSameInstant(zone).truncatedTo(ChronoUnit.MILLIS);
  }

  /**
   * A search makes dozens of calls, so many slow answers hold a partition up just as one hung call
   * does.
   */
  private synchronized void charge(long asked, long answered) {
    long slow = answered - asked > SLOW.toNanos() ? answered - asked : 0;
    owedNanos = Math.max(0, owedNanos + slow - (answered - lastCall) / 2);
    lastCall = answered;
    if (owedNanos > TIMEOUT.toNanos() / 2) {
      owedNanos = 0;
      throw new TimetableFault(
          name, "answers too slowly; a call should take under " + Durations.format(SLOW));
    }
  }

  private <T> T call(Callable<T> question) {
    if (STUCK.contains(identity)) {
      throw new TimetableFault(name, "has still not returned from an earlier call");
    }
    var returned = new CompletableFuture<Boolean>();
    Future<T> answer =
        CALLERS.submit(
            () -> {
              try {
                return requireNonNull(Plugins.callIn(plugin, question), "it returned null");
              } finally {
                returned.complete(true);
              }
            });
    try {
      long asked = System.nanoTime();
      T value = answer.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
      charge(asked, System.nanoTime());
      return value;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof TimetableFault nested
          ? nested
          : new TimetableFault(name, "failed: " + BelfryException.describe(e));
    } catch (TimeoutException e) {
      STUCK.add(identity);
      var unused = returned.thenRun(() -> STUCK.remove(identity));
      answer.cancel(true);
      throw new TimetableFault(name, "did not answer within " + Durations.format(TIMEOUT));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    }
  }
}

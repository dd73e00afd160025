package dev.belfry.callbacks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.belfry.events.Callback;
import dev.belfry.model.Job;
import dev.belfry.model.Limits;
import dev.belfry.model.Plugins;
import dev.belfry.model.RetryPolicy;
import dev.belfry.model.StoredForm;
import dev.belfry.model.document.DagReader;
import dev.belfry.model.text.Field;
import dev.belfry.model.text.Scalars;
import dev.belfry.model.text.Times;
import dev.belfry.model.text.YamlText;
import dev.belfry.plugin.Listener;
import dev.belfry.protocol.Delivery;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.Event;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import dev.belfry.worker.ActionResult;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the listeners: each {@link Listener} in the plugins folder, and each {@code
 * listener.<name>.action} of the configuration.
 */
public final class Subscriptions {
  private static final Pattern KEY =
      Pattern.compile("([\\w-]+)\\.(action|events|from|config\\..+)");

  /** A plugin is never given up on, because it must see every event. */
  private static final RetryPolicy PLUGIN_RETRY =
      new RetryPolicy(Integer.MAX_VALUE, Duration.ofSeconds(1), 2, Duration.ofMinutes(5));

  private Subscriptions() {}

  static List<Subscription> all(ClientConfig config, Plugins plugins, Deliverer deliverer) {
    return names(config, plugins).stream()
        .map(name -> open(name, config, plugins, deliverer))
        .toList();
  }

  public static Subscription named(
      String name, ClientConfig config, Plugins plugins, Deliverer deliverer) {
    Set<String> names = names(config, plugins);
    if (!names.contains(name)) {
      throw new InvalidValue(
          "there is no listener '" + name + "'",
          Spelling.hint(name, names)
              .orElse("put its jar in the plugins folder, or set listener." + name + ".action"));
    }
    return open(name, config, plugins, deliverer);
  }

  private static Set<String> names(ClientConfig config, Plugins plugins) {
    Set<String> names = new TreeSet<>(plugins.names(Listener.class));
    for (String key : config.under("listener.").keySet()) {
      Matcher match = KEY.matcher(key);
      if (!match.matches()) {
        throw new InvalidValue(
            "there is no setting listener." + key,
            "a listener has action, events, from and config.*");
      }
      names.add(match.group(1));
    }
    return names;
  }

  private static Subscription open(
      String name, ClientConfig config, Plugins plugins, Deliverer deliverer) {
    String prefix = "listener." + name + ".";
    try {
      Scalars.kafkaName(name);
      Optional<String> action = config.get(prefix + "action");
      Optional<String> events =
          action.isPresent()
              ? Optional.of(config.require(prefix + "events"))
              : config.get(prefix + "events");
      List<EventSelector> selectors =
          events
              .map(list -> Arrays.stream(list.split("[,;\\s]+")).map(EventSelector::parse).toList())
              .orElse(EventSelector.all());
      Instant from =
          config
              .get(prefix + "from")
              .filter(text -> !text.equalsIgnoreCase("now"))
              .map(
                  text ->
                      text.equalsIgnoreCase("earliest")
                          ? Instant.EPOCH
                          : Times.parse(text, ZoneOffset.UTC))
              .orElse(null);
      return new Subscription(
          name,
          selectors,
          from,
          action.isPresent()
              ? new ActionReceiver(name, jobOf(action.get()), deliverer)
              : PluginReceiver.open(
                  name, plugins.create(Listener.class, name), config.under(prefix + "config.")));
    } catch (BelfryException e) {
      throw new BelfryException("the listener " + name + " cannot start: " + e.getMessage(), e);
    }
  }

  private static Job jobOf(String text) {
    YamlText.Document document =
        YamlText.parse(text, Limits.DOCUMENT_BYTES).stream()
            .findFirst()
            .orElseThrow(() -> new InvalidValue("its action is empty"));
    Job job =
        document.root() == null
            ? null
            : DagReader.readCallback(Field.root("action", document.root(), document.problems()));
    if (job == null || document.problems().errorCount() > 0) {
      throw new InvalidValue(
          document.problems().all().stream()
              .map(
                  problem ->
                      problem.message()
                          + (problem.hint() == null ? "" : " (" + problem.hint() + ")"))
              .collect(joining("; ")));
    }
    return job;
  }

  /**
   * It has no retries of its own: the feed does those, to keep the order, and the scheduler only
   * hears of the last.
   */
  private static Delivery deliveryOf(
      String name,
      Event event,
      Subscription.@Nullable Failure last,
      String action,
      String queue,
      Duration timeout) {
    return new Delivery(
        event.id() + "-" + name,
        event.toJson(),
        new Callback(
            "listener:" + name, 0, action, "{}", queue, 0, 0L, 1.0, 0L, timeout.toMillis()),
        last == null ? 1 : last.delivery().getAttempt() + 1,
        last == null ? List.of() : last.delivery().getProgress());
  }

  private record ActionReceiver(String name, Job job, Deliverer deliverer)
      implements Subscription.Receiver {
    @Override
    public Optional<Subscription.Failure> receive(
        Event event, Subscription.@Nullable Failure last) {
      Delivery delivery =
          deliveryOf(
              name,
              event,
              last,
              StoredForm.write(job.action()),
              job.queue(),
              requireNonNull(job.timeout()));
      ActionResult result = deliverer.deliver(delivery, execution -> {});
      int attempt = delivery.getAttempt();
      Duration wait =
          attempt > job.retry().retries() || result.retry().isFutile()
              ? null
              : job.retry().delayBefore(attempt, result.retry().after());
      return result.isFailure()
          ? Optional.of(
              new Subscription.Failure(
                  requireNonNull(result.error()), wait, DeliveryReports.after(delivery, result)))
          : Optional.empty();
    }

    @Override
    public void close() {}
  }

  private record PluginReceiver(String name, Listener listener) implements Subscription.Receiver {
    private static final Logger LOG = LoggerFactory.getLogger(Subscriptions.class);

    static PluginReceiver open(String name, Listener listener, Map<String, String> config) {
      try {
        return Plugins.callIn(
            listener,
            () -> {
              listener.configure(config);
              return new PluginReceiver(name, listener);
            });
      } catch (Exception | LinkageError e) {
        throw new BelfryException(e.toString(), e);
      }
    }

    @Override
    public Optional<Subscription.Failure> receive(
        Event event, Subscription.@Nullable Failure last) {
      try {
        return Plugins.callIn(
            listener,
            () -> {
              listener.onEvent(event);
              return Optional.empty();
            });
      } catch (Throwable e) {
        // Its message may quote the listener's own credentials, so only the worker's log gets that.
        LOG.warn(
            "The listener {} failed on event {} of {}: {}",
            name,
            event.sequence(),
            event.dagId(),
            e.toString());
        Delivery delivery = deliveryOf(name, event, last, "{}", Job.DEFAULT_QUEUE, Duration.ZERO);
        return Optional.of(
            new Subscription.Failure(
                "it threw " + e.getClass().getName() + "; the worker's log has the message",
                PLUGIN_RETRY.delayBefore(delivery.getAttempt()),
                delivery));
      }
    }

    @Override
    public void close() {
      listener.close();
    }
  }
}

package dev.belfry.cli.lookup;

import dev.belfry.callbacks.EventSelector;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.client.history.EventHistory;
import dev.belfry.client.history.EventQuery;
import dev.belfry.client.history.PublishedDag;
import dev.belfry.model.text.Durations;
import dev.belfry.model.text.Times;
import dev.belfry.schemas.Event;
import dev.belfry.text.InvalidValue;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import me.tongfei.progressbar.ProgressBar;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which events {@code events} and {@code replay} read. */
final class HistoryOptions {
  @Option(
      names = "--type",
      split = ",",
      paramLabel = "TYPE",
      description = "Such as SlaMissed, or with a state, DagRunStateChanged:failed.")
  List<String> types = new ArrayList<>();

  @Option(names = "--dag", paramLabel = "DAG")
  @Nullable String dag;

  @Option(
      names = "--since",
      paramLabel = "T",
      description = "A time, in UTC unless it has an offset, or a duration such as 2h.")
  @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "T",
      description = "The same. A bare date is the whole of that day.")
  @Nullable String until;

  /** Passes on the history so far, and with {@code follow} all that comes after. */
  void read(
      Cluster cluster,
      List<Topic> within,
      boolean follow,
      boolean showProgress,
      Terminal terminal,
      Consumer<Event> visitor) {
    List<EventSelector> selectors =
        types.isEmpty() ? EventSelector.all() : types.stream().map(EventSelector::parse).toList();
    Set<Topic> topics =
        selectors.stream()
            .map(EventSelector::topic)
            .filter(within::contains)
            .collect(Collectors.toSet());
    var query =
        new EventQuery(topics, dag, time(since, Times::parse), time(until, Times::parseEnd));
    if (query.since() != null && query.until() != null && query.until().isBefore(query.since())) {
      throw new InvalidValue("--until is before --since");
    }
    var found = new AtomicBoolean();
    Consumer<Event> selected =
        event -> {
          found.set(true);
          if (types.isEmpty() || selectors.stream().anyMatch(selector -> selector.matches(event))) {
            visitor.accept(event);
          }
        };
    try (var history = new EventHistory(cluster, query)) {
      if (!history.truncatedTopics().isEmpty()) {
        terminal.note(
            "warning: this history may have a gap, because retention has removed the oldest events of "
                + String.join(", ", history.truncatedTopics()));
      }
      try (ProgressBar bar = showProgress ? terminal.progress("history", history.size()) : null) {
        Runnable advance =
            () ->
                Optional.ofNullable(bar)
                    .ifPresent(shown -> shown.stepTo(history.size() - history.remaining()));
        history.read(selected, advance);
        advance.run();
      }
      if (dag != null && !found.get() && PublishedDag.read(cluster, dag).isEmpty()) {
        terminal.note("No DAG " + dag + " is published.");
      }
      if (follow) {
        history.follow(selected, terminal::flush);
      }
    }
  }

  private static @Nullable Instant time(
      @Nullable String text, BiFunction<String, ZoneId, Instant> parser) {
    if (text == null) {
      return null;
    }
    return text.matches("(?i)-?(p[\\dt].*|(\\d+[a-z]{1,2})+)") && !text.contains(":")
        ? Instant.now().minus(Durations.signed(text).abs())
        : parser.apply(text, ZoneOffset.UTC);
  }
}

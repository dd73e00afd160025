package dev.belfry.console.api;

import dev.belfry.client.Topic;
import dev.belfry.console.query.Cursor;
import dev.belfry.console.query.DagChoice;
import dev.belfry.console.query.EventQueries;
import dev.belfry.console.query.Page;
import dev.belfry.console.query.RunQueries;
import dev.belfry.console.query.Trouble;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.model.text.Scalars;
import dev.belfry.model.text.Times;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.BelfryException;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import io.javalin.http.Context;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A request's path and query, read as values. An empty parameter is an absent one, as a form sends
 * it.
 */
public record Parameters(Context context) {
  private static final int MAX_ROWS = 1000;

  /** Both ends are included, and one that is null is open. */
  record Range(@Nullable Instant from, @Nullable Instant to) {}

  public String path(String name) {
    return context.pathParam(name);
  }

  public @Nullable String text(String name) {
    return optional(name).orElse(null);
  }

  public @Nullable Instant from(String name, ZoneId zone) {
    return optional(name).map(text -> Times.parse(text, zone)).orElse(null);
  }

  Range range(String fromName, String toName, ZoneId zone) {
    Instant from = from(fromName, zone);
    Instant to = optional(toName).map(text -> Times.parseEnd(text, zone)).orElse(null);
    if (from != null && to != null && to.isBefore(from)) {
      throw new InvalidValue("the range ends before it begins");
    }
    return new Range(from, to);
  }

  public int number(String name, int least, int most, int otherwise) {
    return optional(name).map(text -> Scalars.number(text, least, most)).orElse(otherwise);
  }

  public <E extends Enum<E>> @Nullable String state(Class<E> states) {
    return optional("state")
        .map(
            text ->
                AvroJson.word(
                    Spelling.choice(
                        text, Arrays.stream(states.getEnumConstants()).skip(1).toList())))
        .orElse(null);
  }

  public RunQueries.Filter runs(DagChoice dags, ZoneId zone) {
    String state = state(RunState.class);
    Range range = range("from", "to", zone);
    return new RunQueries.Filter(dags, state, range.from(), range.to());
  }

  /** A run's states are among a task's. */
  public EventQueries.Filter events(DagChoice dags, ZoneId zone) {
    try {
      Topic topic = optional("type").map(Topic::ofEventType).orElse(null);
      String state = state(TaskState.class);
      Range range = range("since", "until", zone);
      return new EventQueries.Filter(dags, topic, state, range.from(), range.to());
    } catch (BelfryException e) {
      throw new InvalidValue(BelfryException.describe(e));
    }
  }

  public Trouble trouble() {
    return Spelling.choice(path("kind"), List.of(Trouble.values()));
  }

  public Page.Request page(int defaultLimit) {
    Cursor cursor = cursor("cursor");
    if (cursor != null && text("offset") != null) {
      throw new InvalidValue("expected cursor or offset, but found both");
    }
    return new Page.Request(
        number("offset", 0, 100_000_000, 0), number("limit", 1, MAX_ROWS, defaultLimit), cursor);
  }

  public @Nullable Cursor cursor(String name) {
    return optional(name).map(Cursor::parse).orElse(null);
  }

  private Optional<String> optional(String name) {
    return Optional.ofNullable(context.queryParam(name))
        .map(String::strip)
        .filter(text -> !text.isEmpty());
  }
}

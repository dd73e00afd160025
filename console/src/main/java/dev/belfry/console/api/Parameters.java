package dev.belfry.console.api;

import dev.belfry.console.query.EventQueries;
import dev.belfry.console.query.Page;
import dev.belfry.model.text.Scalars;
import dev.belfry.model.text.Times;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Topic;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import io.javalin.http.Context;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A request's path and query, read as values. An empty parameter is an absent one, as a form sends
 * it.
 */
public record Parameters(Context context) {
  private static final int MOST_ROWS = 1000;

  public String path(String name) {
    return context.pathParam(name);
  }

  public @Nullable String text(String name) {
    return optional(name).orElse(null);
  }

  public @Nullable Instant from(String name) {
    return optional(name).map(text -> Times.parse(text, ZoneOffset.UTC)).orElse(null);
  }

  public @Nullable Instant to(String name) {
    return optional(name).map(text -> Times.parseEnd(text, ZoneOffset.UTC)).orElse(null);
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

  public EventQueries.Filter events(String dagParameter) {
    try {
      return new EventQueries.Filter(
          text(dagParameter),
          optional("type").map(Topic::ofEventType).orElse(null),
          from("since"),
          to("until"));
    } catch (BelfryException e) {
      throw new InvalidValue(BelfryException.describe(e));
    }
  }

  public Page.Request page(int usualLimit) {
    return new Page.Request(
        number("offset", 0, 100_000_000, 0), number("limit", 1, MOST_ROWS, usualLimit));
  }

  private Optional<String> optional(String name) {
    return Optional.ofNullable(context.queryParam(name))
        .map(String::strip)
        .filter(text -> !text.isEmpty());
  }
}

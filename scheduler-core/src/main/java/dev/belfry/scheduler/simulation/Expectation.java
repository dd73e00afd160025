package dev.belfry.scheduler.simulation;

import static java.util.stream.Collectors.joining;

import dev.belfry.schemas.Json;
import dev.belfry.text.Spelling;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The events that {@code where} selects must be exactly those in {@code are}, each compared on the
 * fields that it names.
 */
public record Expectation(
    int line, Map<String, @Nullable Object> where, List<Map<String, @Nullable Object>> are) {
  private static final int SURPLUS_SHOWN = 3;

  /** Follows a simulation's events, keeping only what it takes to show a difference. */
  public final class Check {
    private final List<String> differences = new ArrayList<>();
    private int seen;

    public void accept(Map<String, @Nullable Object> event) {
      if (!matches(where, event)) {
        return;
      }
      if (seen < are.size() && !matches(are.get(seen), event)) {
        differences.add(
            "event "
                + (seen + 1)
                + ": expected "
                + Json.write(are.get(seen))
                + ", but found "
                + show(event, are.get(seen).keySet()));
      } else if (seen >= are.size() && seen < are.size() + SURPLUS_SHOWN) {
        differences.add(
            "event "
                + (seen + 1)
                + ": expected no more, but found "
                + show(
                    event,
                    List.of(
                        "type", "dag_id", "occurred_at", "run_id", "task_id", "state", "kind")));
      }
      seen++;
    }

    /** Empty if the expectation holds. */
    public Optional<String> failure() {
      if (differences.isEmpty() && seen == are.size()) {
        return Optional.empty();
      }
      Stream<String> missing =
          IntStream.range(seen, are.size())
              .mapToObj(
                  index ->
                      "event "
                          + (index + 1)
                          + ": expected "
                          + Json.write(are.get(index))
                          + ", but found none");
      return Optional.of(
          Stream.concat(differences.stream(), missing)
              .collect(
                  joining(
                      "\n  ",
                      line
                          + ": where "
                          + Json.write(where)
                          + " selects "
                          + Spelling.count(seen, "event")
                          + ", and "
                          + are.size()
                          + " expected\n  ",
                      "")));
    }
  }

  private static String show(Map<String, @Nullable Object> event, Collection<String> fields) {
    Map<String, @Nullable Object> shown = new LinkedHashMap<>();
    fields.stream().filter(event::containsKey).forEach(field -> shown.put(field, event.get(field)));
    return Json.write(shown);
  }

  private static boolean matches(@Nullable Object expected, @Nullable Object actual) {
    if (expected instanceof Map<?, ?> fields && actual instanceof Map<?, ?> found) {
      return fields.entrySet().stream()
          .allMatch(
              field ->
                  found.containsKey(field.getKey())
                      && matches(field.getValue(), found.get(field.getKey())));
    }
    if (expected != null && actual instanceof List<?> found) {
      List<?> items = expected instanceof List<?> list ? list : List.of(expected);
      return items.size() == found.size()
          && IntStream.range(0, items.size())
              .allMatch(index -> matches(items.get(index), found.get(index)));
    }
    if (expected instanceof Number && actual instanceof Number) {
      return new BigDecimal(expected.toString()).compareTo(new BigDecimal(actual.toString())) == 0;
    }
    return Objects.equals(Objects.toString(expected, null), Objects.toString(actual, null));
  }
}

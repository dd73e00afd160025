package dev.belfry.callbacks;

import dev.belfry.client.Topic;
import dev.belfry.schemas.AvroBinary;
import dev.belfry.schemas.Event;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A type of event, and perhaps one of its states, kinds, changes or outcomes: {@code SlaMissed},
 * {@code DagRunStateChanged:failed}.
 */
public record EventSelector(Topic topic, @Nullable String symbol) {
  private static final List<String> FIELDS = List.of("state", "kind", "change", "outcome", "cause");

  public static List<EventSelector> all() {
    return Topic.events().stream().map(topic -> new EventSelector(topic, null)).toList();
  }

  public static EventSelector parse(String text) {
    String[] parts = text.strip().split(":", 2);
    Topic topic = Topic.ofEventType(parts[0]);
    if (parts.length == 1) {
      return new EventSelector(topic, null);
    }
    List<String> symbols =
        fieldOf(topic).schema().getEnumSymbols().stream()
            .skip(1)
            .map(name -> name.toLowerCase(Locale.ROOT))
            .toList();
    return new EventSelector(
        topic,
        symbols.stream()
            .filter(parts[1]::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(
                () ->
                    new InvalidValue(
                        "no " + topic.type().getSimpleName() + " is '" + parts[1] + "'",
                        Spelling.hint(parts[1], symbols).orElse(null))));
  }

  public boolean matches(Event event) {
    return topic.type().isInstance(event.record())
        && (symbol == null
            || symbol.equalsIgnoreCase(event.record().get(fieldOf(topic).pos()).toString()));
  }

  private static Schema.Field fieldOf(Topic topic) {
    return FIELDS.stream()
        .map(AvroBinary.schemaOf(topic.type())::getField)
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow();
  }
}

package dev.belfry.console.store;

import dev.belfry.client.Topic;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/**
 * An event's type with, for a run or a task, its new state. One index over these serves both
 * filters.
 *
 * @param number how the events table writes it
 */
public record EventKind(int number, Topic topic, @Nullable String state) {
  public static final List<EventKind> ALL = list();

  public static EventKind of(Topic topic, @Nullable String state) {
    for (EventKind kind : ALL) {
      if (kind.topic == topic && Objects.equals(kind.state, state)) {
        return kind;
      }
    }
    throw new IllegalArgumentException(topic + " has no state " + state);
  }

  static EventKind of(Event event) {
    SpecificRecordBase record = event.record();
    return of(
        Topic.of(record),
        record.hasField("state") ? AvroJson.word((Enum<?>) record.get("state")) : null);
  }

  private static List<EventKind> list() {
    List<EventKind> kinds = new ArrayList<>();
    for (Topic topic : Topic.events()) {
      List<Enum<?>> states =
          switch (topic) {
            case DAG_RUN_EVENTS -> List.<Enum<?>>of(RunState.values());
            case TASK_EVENTS -> List.<Enum<?>>of(TaskState.values());
            default -> List.of();
          };
      if (states.isEmpty()) {
        kinds.add(new EventKind(kinds.size(), topic, null));
      }
      states.forEach(state -> kinds.add(new EventKind(kinds.size(), topic, AvroJson.word(state))));
    }
    return List.copyOf(kinds);
  }
}

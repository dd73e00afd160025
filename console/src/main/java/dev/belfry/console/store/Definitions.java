package dev.belfry.console.store;

import dev.belfry.model.Dag;
import dev.belfry.model.Plugins;
import dev.belfry.model.StoredForm;
import dev.belfry.model.TaskGraph;
import dev.belfry.model.document.DagDocument;
import dev.belfry.model.document.DagReader;
import dev.belfry.model.text.Problem;
import dev.belfry.model.timetable.Schedule;
import dev.belfry.model.timetable.TimetableFault;
import dev.belfry.schemas.BelfryException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses documents, and keeps those used last. */
public final class Definitions {
  private static final int MOST_TASKS = 50_000;

  private final Plugins plugins;
  private final Map<List<Object>, Definition> known = new LinkedHashMap<>(16, 0.75f, true);
  private int tasks;

  public Definitions(Plugins plugins) {
    this.plugins = plugins;
  }

  /** What is known of a version: its normalized form, its text, or both. */
  public record Known(@Nullable ByteBuffer stored, @Nullable String document) {}

  synchronized void forget(String dagId, int version) {
    Definition old = known.remove(List.of(dagId, version));
    tasks -= old == null ? 0 : old.graph().size();
  }

  /** Empty if it cannot be read at all. */
  public Optional<Definition> of(String dagId, int version, Supplier<Known> source) {
    List<Object> key = List.of(dagId, version);
    synchronized (this) {
      if (known.containsKey(key)) {
        return Optional.of(known.get(key));
      }
    }
    Known found = source.get();
    Optional<DagDocument> read =
        Optional.ofNullable(found.document()).map(DagReader::readPublished);
    List<String> outdated =
        read.stream().flatMap(text -> text.errors().stream()).map(Problem::inOneLine).toList();
    Optional<Definition> parsed =
        Optional.ofNullable(found.stored())
            .flatMap(Definitions::readable)
            .or(() -> read.map(DagDocument::dag))
            .map(
                dag ->
                    new Definition(
                        dag, new TaskGraph(dag.tasks()), scheduleOf(dag.scheduling()), outdated));
    parsed.ifPresent(definition -> keep(key, definition));
    return parsed;
  }

  static Optional<Dag> readable(ByteBuffer stored) {
    try {
      return Optional.of(StoredForm.readDag(stored));
    } catch (BelfryException e) {
      return Optional.empty();
    }
  }

  private synchronized void keep(List<Object> key, Definition definition) {
    if (known.put(key, definition) == null) {
      tasks += definition.graph().size();
    }
    for (Iterator<Definition> oldest = known.values().iterator();
        tasks > MOST_TASKS;
        oldest.remove()) {
      tasks -= oldest.next().graph().size();
    }
  }

  private @Nullable Schedule scheduleOf(Dag.Scheduling scheduling) {
    try {
      return scheduling.timetable() == null
          ? null
          : new Schedule(scheduling.timetable(), scheduling.zone(), plugins);
    } catch (TimetableFault e) {
      return null;
    }
  }
}

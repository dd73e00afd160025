package dev.belfry.console.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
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
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses documents, and keeps those used last. */
public final class Definitions {
  private static final int MAX_TASKS = 100_000;

  private record Key(String dagId, int version) {}

  private final Plugins plugins;
  private final Cache<Key, Definition> known =
      Caffeine.newBuilder()
          .maximumWeight(MAX_TASKS)
          .weigher((Key key, Definition definition) -> definition.graph().size())
          .build();

  public Definitions(Plugins plugins) {
    this.plugins = plugins;
  }

  /** What is known of a version: its normalized form, its text, or both. */
  public record Known(@Nullable ByteBuffer stored, @Nullable String document) {}

  void forget(String dagId, int version) {
    known.invalidate(new Key(dagId, version));
  }

  /** Empty if it cannot be read at all. */
  public Optional<Definition> of(String dagId, int version, Supplier<Known> source) {
    var key = new Key(dagId, version);
    Definition cached = known.getIfPresent(key);
    if (cached != null) {
      return Optional.of(cached);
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
    parsed.ifPresent(definition -> known.put(key, definition));
    return parsed;
  }

  static Optional<Dag> readable(ByteBuffer stored) {
    try {
      return Optional.of(StoredForm.readDag(stored));
    } catch (BelfryException e) {
      return Optional.empty();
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

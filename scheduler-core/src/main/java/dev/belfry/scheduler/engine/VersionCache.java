package dev.belfry.scheduler.engine;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The versions used last. A version never changes, so this affects speed alone. */
final class VersionCache {
  private static final int MAX_TASKS = 100_000;

  private record Key(String dagId, int number) {}

  private final Map<Key, Version> versions = new LinkedHashMap<>(16, 0.75f, true);
  private int tasks;

  @Nullable Version get(String dagId, int number) {
    return versions.get(new Key(dagId, number));
  }

  void add(Version version) {
    if (versions.put(new Key(version.dag.id(), version.number), version) == null) {
      tasks += version.graph.size();
    }
    Iterator<Version> oldest = versions.values().iterator();
    while (tasks > MAX_TASKS) {
      tasks -= oldest.next().graph.size();
      oldest.remove();
    }
  }
}

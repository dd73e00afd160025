package dev.belfry.scheduler.engine.state;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.belfry.model.Dag;
import dev.belfry.model.Plugins;
import org.jspecify.annotations.Nullable;

/** Parsed versions, shared by all steps. A version never changes, so this affects speed alone. */
public final class VersionCache {
  private static final int MAX_TASKS = 100_000;

  private record Key(String dagId, int number) {}

  private final Plugins plugins;
  private final Cache<Key, Version> versions =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_TASKS)
          .<Key, Version>weigher((key, version) -> version.graph.size())
          .build();

  public VersionCache(Plugins plugins) {
    this.plugins = plugins;
  }

  /** It is not shared until {@link #add} is called. */
  Version create(int number, Dag dag) {
    return new Version(number, dag, plugins);
  }

  @Nullable Version get(String dagId, int number) {
    return versions.getIfPresent(new Key(dagId, number));
  }

  void add(Version version) {
    versions.put(new Key(version.dag.id(), version.number), version);
  }
}

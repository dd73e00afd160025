package dev.belfry.scheduler.engine.state;

import java.util.function.Function;

/** Whose rows a step changes. Messages are addressed, and partitions chosen, by its key. */
public sealed interface Owner {
  String key();

  /** A DAG's id, or a pool's name. */
  String name();

  <T> T match(Function<OfDag, T> ifDag, Function<OfPool, T> ifPool);

  static Owner of(String key) {
    return key.startsWith(OfPool.PREFIX)
        ? new OfPool(key.substring(OfPool.PREFIX.length()))
        : new OfDag(key);
  }

  record OfDag(String name) implements Owner {
    @Override
    public String key() {
      return name;
    }

    @Override
    public <T> T match(Function<OfDag, T> ifDag, Function<OfPool, T> ifPool) {
      return ifDag.apply(this);
    }
  }

  record OfPool(String name) implements Owner {
    private static final String PREFIX = "pool/";

    @Override
    public String key() {
      return PREFIX + name;
    }

    @Override
    public <T> T match(Function<OfDag, T> ifDag, Function<OfPool, T> ifPool) {
      return ifPool.apply(this);
    }
  }
}

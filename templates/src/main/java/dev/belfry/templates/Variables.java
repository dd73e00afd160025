package dev.belfry.templates;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A template's own variables. As in Jinja, what a loop sets lasts for one turn of it. */
final class Variables<T> {
  private final Map<String, T> own = new HashMap<>();
  private final @Nullable Variables<T> outer;

  Variables() {
    this(null);
  }

  private Variables(@Nullable Variables<T> outer) {
    this.outer = outer;
  }

  Variables<T> inner() {
    return new Variables<>(this);
  }

  @Nullable T get(String name) {
    T value = own.get(name);
    return value != null || outer == null ? value : outer.get(name);
  }

  void set(String name, T value) {
    own.put(name, value);
  }

  /** Those set here, and not further out. */
  Map<String, T> own() {
    return own;
  }
}

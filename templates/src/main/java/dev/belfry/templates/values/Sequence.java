package dev.belfry.templates.values;

import java.util.AbstractList;
import java.util.List;

/** Items that are not in a list, and so never equal one. */
public final class Sequence extends AbstractList<Object> {
  /** Python's types. */
  public enum Kind {
    TUPLE,
    /** The tuple of {@code groupby}, whose items are also named grouper and list. */
    GROUP,
    RANGE,
    /** A mapping's keys, values or items, which have no index. */
    VIEW
  }

  private final Kind kind;
  private final List<?> items;

  public Sequence(Kind kind, List<?> items) {
    this.kind = kind;
    this.items = items;
  }

  public static Sequence tuple(List<?> items) {
    return new Sequence(Kind.TUPLE, items);
  }

  public static boolean is(Object value, Kind kind) {
    return value instanceof Sequence sequence && sequence.kind == kind;
  }

  public static boolean isTuple(Object value) {
    return is(value, Kind.TUPLE) || is(value, Kind.GROUP);
  }

  public static boolean isList(Object value) {
    return value instanceof List<?> && !(value instanceof Sequence);
  }

  /** Other items, in the type that the model has. */
  public static List<Object> like(Object model, List<Object> items) {
    return model instanceof Sequence sequence
        ? new Sequence(isTuple(model) ? Kind.TUPLE : sequence.kind, items)
        : items;
  }

  @Override
  public Object get(int index) {
    return Values.of(items.get(index));
  }

  @Override
  public int size() {
    return items.size();
  }
}

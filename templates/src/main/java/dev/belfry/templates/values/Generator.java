package dev.belfry.templates.values;

import java.util.List;

/**
 * What {@code map}, {@code select} and the like give. As in Jinja, it has no length, index or text,
 * and gives each item once.
 */
public final class Generator {
  private final List<Object> items;
  private int taken;

  public Generator(List<Object> items) {
    this.items = items;
  }

  public List<Object> take(int most) {
    int from = taken;
    taken += Math.min(most, items.size() - taken);
    return items.subList(from, taken);
  }
}

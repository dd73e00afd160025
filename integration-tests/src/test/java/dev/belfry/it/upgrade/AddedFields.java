package dev.belfry.it.upgrade;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A later version may add fields to an event's JSON. Any other difference is a broken promise. */
final class AddedFields {
  /** The keys in these are the user's data, and not fields. */
  private static final Set<String> DATA = Set.of("params", "outputs");

  private AddedFields() {}

  /** The newer value, without the fields that the older one lacks, at any depth. */
  static Object removeFrom(Object newer, Object older) {
    if (newer instanceof Map<?, ?> fields && older instanceof Map<?, ?> oldFields) {
      Map<Object, Object> kept = new LinkedHashMap<>(fields);
      kept.keySet().retainAll(oldFields.keySet());
      kept.replaceAll(
          (name, value) -> DATA.contains(name) ? value : removeFrom(value, oldFields.get(name)));
      return kept;
    }
    if (newer instanceof List<?> items
        && older instanceof List<?> oldItems
        && items.size() == oldItems.size()) {
      return IntStream.range(0, items.size())
          .mapToObj(index -> removeFrom(items.get(index), oldItems.get(index)))
          .toList();
    }
    return newer;
  }
}

package dev.belfry.templates.builtins;

import dev.belfry.templates.values.Values;
import java.util.List;
import java.util.Optional;

/** What {@code loop} is inside a {@code for}. */
public record Loop(List<Object> items, int index) {
  Optional<Object> attribute(String name) {
    int left = items.size() - index;
    Object held =
        switch (name) {
          case "index" -> index + 1;
          case "index0" -> index;
          case "revindex" -> left;
          case "revindex0" -> left - 1;
          case "length" -> items.size();
          case "depth" -> 1;
          case "depth0" -> 0;
          case "first" -> index == 0;
          case "last" -> left == 1;
          case "previtem" -> index == 0 ? null : items.get(index - 1);
          case "nextitem" -> left == 1 ? null : items.get(index + 1);
          default -> null;
        };
    return Optional.ofNullable(held).map(Values::of);
  }
}

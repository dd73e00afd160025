package dev.belfry.templates.builtins;

import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Generator;
import dev.belfry.templates.values.Moment;
import dev.belfry.templates.values.Sequence;
import dev.belfry.templates.values.Texts;
import dev.belfry.templates.values.Undefined;
import dev.belfry.templates.values.Values;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Filters that compare items. They ignore the case of text unless told otherwise. */
final class SortingFilters {
  static final List<Builtin> ALL =
      List.of(
          Builtin.of("sort(reverse?, case_sensitive?, attribute?)", SortingFilters::sort),
          Builtin.of("dictsort(case_sensitive?, by?, reverse?)", SortingFilters::sortMapping),
          Builtin.of("min(case_sensitive?, attribute?)", call -> extreme(call, -1)),
          Builtin.of("max(case_sensitive?, attribute?)", call -> extreme(call, 1)),
          Builtin.of("unique(case_sensitive?, attribute?)", SortingFilters::unique),
          Builtin.of("groupby(attribute, default?, case_sensitive?)", SortingFilters::group));

  private record Keyed(Object key, Object item) {}

  private SortingFilters() {}

  private static Object sort(Call call) {
    Object attribute = call.argument("attribute");
    List<UnaryOperator<Object>> keys =
        (Values.isText(attribute)
                ? Stream.<Object>of((Object[]) call.text("attribute").split(",", -1))
                : Stream.of(attribute))
            .map(one -> keyBy(call, Subscripts.path(one, call.budget())))
            .toList();
    return sorted(
        call,
        call.items(),
        item -> keys.stream().map(key -> key.apply(item)).toList(),
        call.flag("reverse", false));
  }

  private static Object sortMapping(Call call) {
    Object by = call.given("by").orElse("key");
    int place = List.of("key", "value").indexOf(Values.text(by));
    if (place < 0) {
      throw Fault.value("expected key or value, but found <>", by);
    }
    return sorted(
        call,
        Values.pairs(call.subject(), call.budget()),
        keyBy(call, pair -> ((Sequence) pair).get(place)),
        call.flag("reverse", false));
  }

  /** Of equals, the first wins. */
  private static Object extreme(Call call, int direction) {
    List<Keyed> items = keyed(call.items(), attributeKey(call));
    return items.stream()
        .reduce(
            (best, next) ->
                Integer.signum(call.comparison().order(next.key(), best.key())) == direction
                    ? next
                    : best)
        .map(Keyed::item)
        .orElseGet(() -> Undefined.in(List.of(), BigInteger.ZERO));
  }

  private static Object unique(Call call) {
    Set<Object> seen = new HashSet<>();
    return new Generator(
        keyed(call.items(), attributeKey(call)).stream()
            .filter(next -> seen.add(call.comparison().fingerprint(next.key())))
            .map(Keyed::item)
            .toList());
  }

  private static Object group(Call call) {
    UnaryOperator<Object> name =
        ListFilters.orDefault(
            Subscripts.path(call.argument("attribute"), call.budget()), call.argument("default"));
    UnaryOperator<Object> key = keyBy(call, name);
    List<Object> groups = new ArrayList<>();
    List<Object> members = new ArrayList<>();
    for (Object item : sorted(call, call.items(), key, false)) {
      if (groups.isEmpty()
          || !call.comparison().equal(key.apply(members.get(0)), key.apply(item))) {
        members = new ArrayList<>();
        groups.add(new Sequence(Sequence.Kind.GROUP, List.of(name.apply(item), members)));
      }
      members.add(item);
    }
    return groups;
  }

  private static List<Object> sorted(
      Call call, List<Object> items, UnaryOperator<Object> key, boolean reverse) {
    Comparator<Keyed> order = Comparator.comparing(Keyed::key, call.comparison()::order);
    return keyed(items, key).stream()
        .sorted(reverse ? order.reversed() : order)
        .map(Keyed::item)
        .toList();
  }

  private static List<Keyed> keyed(List<Object> items, UnaryOperator<Object> key) {
    return items.stream().map(item -> new Keyed(key.apply(item), item)).toList();
  }

  private static UnaryOperator<Object> attributeKey(Call call) {
    return keyBy(call, Subscripts.path(call.argument("attribute"), call.budget()));
  }

  private static UnaryOperator<Object> keyBy(Call call, UnaryOperator<Object> part) {
    boolean keepsCase = call.flag("case_sensitive", false);
    return item -> {
      Object key = part.apply(item);
      return keepsCase || !Values.isText(key) || key instanceof Moment
          ? key
          : Texts.lower(call.print(key));
    };
  }
}

package dev.belfry.templates.builtins;

import dev.belfry.templates.values.Anything;
import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Comparison;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Generator;
import dev.belfry.templates.values.None;
import dev.belfry.templates.values.Sequence;
import dev.belfry.templates.values.Undefined;
import dev.belfry.templates.values.Values;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Keys, indexes, attributes and slices. */
public final class Subscripts {
  public static final Builtin GET =
      Builtin.of("[](key)", call -> get(call.subject(), call.argument("key"), call.budget()));
  public static final Builtin SLICE = Builtin.of("[:](start, stop, step)", Subscripts::slice);

  private static final List<String> GROUP_NAMES = List.of("grouper", "list");

  private Subscripts() {}

  /** What is not there is {@link Undefined}. A key comes before a method of the same name. */
  public static Object get(Object container, Object key, Budget budget) {
    if (Undefined.isMissing(container) || Undefined.isMissing(key)) {
      return Undefined.isMissing(container) ? container : key;
    }
    if (container instanceof Map<?, ?> map) {
      return new Comparison(budget)
          .keyIn(map, key)
          .map(own -> Values.of(map.get(own)))
          .orElseGet(() -> Undefined.in(container, key));
    }
    if (container instanceof Generator || Sequence.is(container, Sequence.Kind.VIEW)) {
      throw Fault.expected("a list", container).hint("add | list");
    }
    if (Values.isText(key)) {
      return attribute(container, Values.text(key)).orElseGet(() -> Undefined.in(container, key));
    }
    if (!Values.isWhole(key) || !hasIndexes(container)) {
      return Undefined.in(container, key);
    }
    int length = Values.length(container, budget);
    int index = Values.count(key) + (Values.count(key) < 0 ? length : 0);
    if (index < 0 || index >= length) {
      return Undefined.in(container, key);
    }
    if (container instanceof List<?> list) {
      return Values.of(list.get(index));
    }
    String text = Values.text(container);
    return Character.toString(text.codePointAt(text.offsetByCodePoints(0, index)));
  }

  public static boolean hasIndexes(Object container) {
    return Values.isText(container)
        || (container instanceof List<?> && !Sequence.is(container, Sequence.Kind.VIEW));
  }

  static Optional<Object> attribute(Object owner, String name) {
    if (owner instanceof Loop loop) {
      return loop.attribute(name);
    }
    if (Sequence.is(owner, Sequence.Kind.GROUP) && GROUP_NAMES.contains(name)) {
      return Optional.of(((Sequence) owner).get(GROUP_NAMES.indexOf(name)));
    }
    return TimeFunctions.attribute(owner, name);
  }

  /** Follows what {@code attribute='a.b.0'} names. Null names the item itself. */
  static UnaryOperator<Object> path(Object attribute, Budget budget) {
    if (!Values.isText(attribute)) {
      return item -> attribute == None.NONE ? item : get(item, attribute, budget);
    }
    List<Object> keys =
        Stream.of(Values.text(attribute).split("\\.", -1))
            .<Object>map(key -> key.matches("\\d{1,9}") ? new BigInteger(key) : key)
            .toList();
    budget.spend(keys.size());
    return item -> {
      Object found = item;
      for (Object key : keys) {
        budget.spend(1);
        found = found == Anything.ANY ? found : get(found, key, budget);
      }
      return found;
    };
  }

  private static Object slice(Call call) {
    Object subject = call.subject();
    if (!hasIndexes(subject)) {
      throw Fault.expected("text or a list", subject);
    }
    int step = call.count("step", 1);
    if (step == 0) {
      throw Fault.value("a slice's step cannot be zero", call.argument("step"));
    }
    int length = Values.length(subject, call.budget());
    int first = bound(call.optional("start"), length, step, step > 0 ? 0 : length - 1);
    int stop = bound(call.optional("stop"), length, step, step > 0 ? length : -1);
    IntStream indexes =
        IntStream.iterate(first, at -> step > 0 ? at < stop : at > stop, at -> at + step);
    if (subject instanceof List<?> list) {
      call.budget().spend(Math.abs(stop - first));
      return Sequence.like(subject, indexes.mapToObj(at -> Values.of(list.get(at))).toList());
    }
    int[] letters = call.text().codePoints().toArray();
    var out = new StringBuilder();
    indexes.forEach(at -> out.appendCodePoint(letters[at]));
    return out.toString();
  }

  private static int bound(Optional<Object> given, int length, int step, int otherwise) {
    int shift = step > 0 ? 0 : -1;
    return given
        .map(Values::count)
        .map(at -> Math.max(shift, Math.min(at < 0 ? at + length : at, length + shift)))
        .orElse(otherwise);
  }
}

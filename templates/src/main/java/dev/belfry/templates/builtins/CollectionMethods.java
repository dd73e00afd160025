package dev.belfry.templates.builtins;

import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Sequence;
import dev.belfry.templates.values.Undefined;
import dev.belfry.templates.values.Values;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The methods of mappings, lists and {@code loop}, and the function {@code range}. */
final class CollectionMethods {
  static final List<Builtin> METHODS =
      List.of(
          Builtin.of("get(key, default?)", CollectionMethods::get),
          Builtin.of("keys", call -> view(Values.mapping(call.subject()).keySet(), call)),
          Builtin.of("values", call -> view(Values.mapping(call.subject()).values(), call)),
          Builtin.of("items", call -> view(Values.pairs(call.subject(), call.budget()), call)),
          Builtin.of("count(item)", CollectionMethods::count),
          Builtin.of("index(item)", CollectionMethods::index),
          Builtin.of("cycle(first, *)", CollectionMethods::cycle));

  static final List<Builtin> FUNCTIONS =
      List.of(Builtin.of("range(start, stop?, step?)", CollectionMethods::range));

  private CollectionMethods() {}

  private static Object get(Call call) {
    Object found =
        Subscripts.get(Values.mapping(call.subject()), call.argument("key"), call.budget());
    return found instanceof Undefined ? call.argument("default") : found;
  }

  private static Sequence view(Collection<?> items, Call call) {
    call.budget().spend(items.size());
    return new Sequence(Sequence.Kind.VIEW, new ArrayList<>(items));
  }

  private static Object count(Call call) {
    if (Values.isText(call.subject())) {
      return TextMethods.count(call, call.text("item"));
    }
    return Values.of(matches(call).count());
  }

  private static Object index(Call call) {
    int index =
        Values.isText(call.subject())
            ? TextMethods.find(call, call.text("item"), false)
            : matches(call).findFirst().orElse(-1);
    if (index < 0) {
      throw Fault.value("<> does not hold <>", call.subject(), call.argument("item"));
    }
    return Values.of(index);
  }

  private static IntStream matches(Call call) {
    if (!Subscripts.hasIndexes(call.subject())) {
      throw Fault.expected("text or a list", call.subject());
    }
    List<Object> items = call.items();
    return IntStream.range(0, items.size())
        .filter(at -> call.comparison().equal(items.get(at), call.argument("item")));
  }

  private static Object cycle(Call call) {
    if (!(call.subject() instanceof Loop loop) || !call.named().isEmpty()) {
      throw Fault.expected("loop.cycle(a, b)", call.subject());
    }
    return call.positional().get(loop.index() % call.positional().size());
  }

  private static Object range(Call call) {
    Optional<BigInteger> second = call.given("stop").map(Values::whole);
    BigInteger first = Values.whole(call.argument("start"));
    BigInteger start = second.isPresent() ? first : BigInteger.ZERO;
    BigInteger step = call.given("step").map(Values::whole).orElse(BigInteger.ONE);
    if (step.signum() == 0) {
      throw Fault.value("a range's step cannot be zero", call.argument("step"));
    }
    BigInteger beyond = second.orElse(first).subtract(start).add(step);
    int count =
        Math.max(0, Values.count(beyond.subtract(BigInteger.valueOf(step.signum())).divide(step)));
    call.budget().spend(count * (1L + (start.bitLength() + beyond.bitLength()) / Long.SIZE));
    return new Sequence(
        Sequence.Kind.RANGE, Stream.iterate(start, step::add).limit(count).toList());
  }
}

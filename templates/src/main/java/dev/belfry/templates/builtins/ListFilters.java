package dev.belfry.templates.builtins;

import dev.belfry.templates.values.Anything;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Generator;
import dev.belfry.templates.values.None;
import dev.belfry.templates.values.Undefined;
import dev.belfry.templates.values.Values;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;

/** Filters that go through the items of a list, the keys of a mapping or the characters of text. */
final class ListFilters {
  private static final Builtin LENGTH =
      Builtin.of("length", call -> Values.of(Values.length(call.subject(), call.budget())));

  static final List<Builtin> ALL =
      List.of(
          LENGTH,
          LENGTH.named("count"),
          Builtin.of("list", Call::items),
          Builtin.of("first", ListFilters::first),
          Builtin.of("last", call -> pick(call, size -> size - 1)),
          Builtin.of("random", call -> pick(call, ThreadLocalRandom.current()::nextInt)),
          Builtin.of("reverse", ListFilters::reverse),
          Builtin.of("items", call -> new Generator(Values.pairs(call.subject(), call.budget()))),
          Builtin.of(
              "join(d?, attribute?)",
              call ->
                  TextMethods.joined(
                      call, call.print(call.argument("d")), attributes(call), call::print)),
          Builtin.of("sum(attribute?, start?)", ListFilters::sum),
          Builtin.of("batch(linecount, fill_with?)", ListFilters::batch),
          Builtin.of("slice(slices, fill_with?)", ListFilters::slice),
          Builtin.of("map(*)", ListFilters::map),
          Builtin.of("select(*)", call -> select(call, None.NONE, true)),
          Builtin.of("reject(*)", call -> select(call, None.NONE, false)),
          Builtin.of(
              "selectattr(attribute, *)", call -> select(call, call.argument("attribute"), true)),
          Builtin.of(
              "rejectattr(attribute, *)", call -> select(call, call.argument("attribute"), false)));

  private ListFilters() {}

  private static Object first(Call call) {
    List<Object> items =
        call.subject() instanceof Generator generator ? generator.take(1) : call.items();
    return items.isEmpty() ? Undefined.in(items, BigInteger.ZERO) : items.get(0);
  }

  private static Object pick(Call call, IntUnaryOperator indexBySize) {
    if (call.subject() instanceof Generator) {
      throw Fault.expected("a list", call.subject());
    }
    List<Object> items = call.items();
    return items.isEmpty()
        ? Undefined.in(items, BigInteger.ZERO)
        : items.get(indexBySize.applyAsInt(items.size()));
  }

  private static Object reverse(Call call) {
    if (Values.isText(call.subject()) || call.subject() == Anything.ANY) {
      return StringUtils.reverse(call.text());
    }
    List<Object> items = new ArrayList<>(call.items());
    Collections.reverse(items);
    return call.subject() instanceof Generator ? items : new Generator(items);
  }

  private static List<Object> attributes(Call call) {
    return call.items().stream()
        .map(Subscripts.path(call.argument("attribute"), call.budget()))
        .toList();
  }

  private static Object sum(Call call) {
    var arithmetic = new Arithmetic(call.budget());
    Object total = call.given("start").orElse(BigInteger.ZERO);
    for (Object item : attributes(call)) {
      if (Values.isText(item)) {
        throw Fault.type("cannot sum <>", item).hint("write | map('int') | sum");
      }
      total = arithmetic.apply("+", total, item);
    }
    return total;
  }

  private static Object batch(Call call) {
    List<Object> items = call.items();
    int size = positive(call, "linecount");
    List<Object> batches = new ArrayList<>();
    for (int from = 0; from < items.size(); from += size) {
      batches.add(filled(call, items.subList(from, Math.min(from + size, items.size())), size));
    }
    return new Generator(batches);
  }

  private static Object slice(Call call) {
    List<Object> items = call.items();
    int count = positive(call, "slices");
    call.budget().spend(count);
    int size = items.size() / count;
    List<Object> slices = new ArrayList<>();
    int from = 0;
    for (int index = 0; index < count; index++) {
      int to = from + size + (index < items.size() % count ? 1 : 0);
      slices.add(filled(call, items.subList(from, to), size + 1));
      from = to;
    }
    return new Generator(slices);
  }

  private static List<Object> filled(Call call, List<Object> items, int size) {
    List<Object> filled = new ArrayList<>(items);
    call.optional("fill_with")
        .ifPresent(
            fill -> {
              call.budget().spend(size);
              filled.addAll(Collections.nCopies(size - items.size(), fill));
            });
    return filled;
  }

  private static int positive(Call call, String name) {
    int count = Values.count(call.argument(name));
    if (count <= 0) {
      throw Fault.value(name + " cannot be <>", call.argument(name));
    }
    return count;
  }

  private static Object map(Call call) {
    UnaryOperator<Object> change =
        call.positional().isEmpty() ? byAttribute(call) : byName(call, Builtins::filter);
    return new Generator(itemsOrNone(call).stream().map(change).toList());
  }

  private static UnaryOperator<Object> byAttribute(Call call) {
    Object attribute = call.named().get("attribute");
    if (attribute == null || !Set.of("attribute", "default").containsAll(call.named().keySet())) {
      throw Fault.type("map needs a filter's name, or attribute and perhaps default");
    }
    UnaryOperator<Object> path = Subscripts.path(attribute, call.budget());
    return orDefault(path, call.named().getOrDefault("default", None.NONE));
  }

  static UnaryOperator<Object> orDefault(UnaryOperator<Object> path, Object otherwise) {
    return item -> {
      Object found = path.apply(item);
      return found instanceof Undefined && otherwise != None.NONE ? otherwise : found;
    };
  }

  private static Object select(Call call, Object attribute, boolean wanted) {
    UnaryOperator<Object> path = Subscripts.path(attribute, call.budget());
    UnaryOperator<Object> test =
        call.rest().isEmpty() ? UnaryOperator.identity() : byName(call, Builtins::test);
    return new Generator(
        itemsOrNone(call).stream()
            .filter(item -> Values.isTrue(test.apply(path.apply(item))) == wanted)
            .toList());
  }

  /** The first further argument names a filter or a test, and the others go to it. */
  private static UnaryOperator<Object> byName(Call call, Function<String, Builtin> find) {
    Builtin builtin = find.apply(Values.text(call.rest().get(0)));
    List<Object> arguments = call.rest().subList(1, call.rest().size());
    builtin.requireFit(arguments.size(), call.named().keySet());
    // map('map', 'map', …) would otherwise nest without end.
    call.budget().visit(builtin.variadic() ? arguments.size() : 0);
    return item -> builtin.call(item, arguments, call.named(), call.budget());
  }

  /** In these filters, Jinja takes null for no items. */
  private static List<Object> itemsOrNone(Call call) {
    return call.subject() == None.NONE ? List.of() : call.items();
  }
}

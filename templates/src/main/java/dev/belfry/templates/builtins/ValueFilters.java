package dev.belfry.templates.builtins;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import dev.belfry.templates.values.Encoded;
import dev.belfry.templates.values.Encoding;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Undefined;
import dev.belfry.templates.values.Values;
import dev.belfry.templates.values.Words;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Filters that choose a value, or say how it is to land. */
final class ValueFilters {
  private static final Builtin DEFAULT =
      Builtin.of("default(default_value?, boolean?)", ValueFilters::orDefault);

  static final List<Builtin> ALL =
      List.of(
          DEFAULT,
          DEFAULT.named("d"),
          Builtin.of(
              "attr(name)",
              call ->
                  Subscripts.attribute(call.subject(), call.text("name"))
                      .orElseGet(() -> Undefined.in(call.subject(), call.argument("name")))),
          Builtin.of("fromjson", ValueFilters::fromJson),
          Builtin.of("words", ValueFilters::words),
          Builtin.of("path", ValueFilters::path));

  private ValueFilters() {}

  private static Object orDefault(Call call) {
    boolean replaces =
        call.subject() instanceof Undefined
            || (call.flag("boolean", false) && !Values.isTrue(call.subject()));
    return replaces ? call.given("default_value").orElse(Encoded.OMITTED) : call.subject();
  }

  private static Object fromJson(Call call) {
    String json = call.text();
    call.budget().spend(json.length() / 2);
    try {
      return withDecimals(Json.read(json));
    } catch (BelfryException e) {
      throw Fault.value("<> is not JSON", call.subject());
    }
  }

  /** Python reads 1.50 as 1.5. The JSON reader has bounded the nesting. */
  private static Object withDecimals(@Nullable Object json) {
    if (json instanceof List<?> items) {
      return items.stream().map(ValueFilters::withDecimals).toList();
    }
    if (json instanceof Map<?, ?> map) {
      Map<Object, Object> mapping = new LinkedHashMap<>();
      map.forEach((key, value) -> mapping.put(key, withDecimals(value)));
      return mapping;
    }
    return json instanceof BigDecimal number ? number.doubleValue() : Values.of(json);
  }

  private static Object words(Call call) {
    if (Values.isText(call.subject())) {
      throw Fault.expected("a list", call.subject())
          .hint("split it first, as in text.split() | words");
    }
    return new Words(call.items().stream().map(call::print).toList());
  }

  private static Object path(Call call) {
    String path = call.printed();
    if (List.of(path.split("[/\\\\]", -1)).contains("..")) {
      throw Fault.value("<> has the segment .., which would leave the path", call.subject());
    }
    return new Encoded(path, Encoding.PATH);
  }
}

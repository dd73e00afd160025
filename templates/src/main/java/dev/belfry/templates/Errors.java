package dev.belfry.templates;

import dev.belfry.templates.builtins.Builtins;
import dev.belfry.templates.syntax.Expression;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Undefined;
import dev.belfry.templates.values.Values;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/** Puts a fault into words: the expression, the value, and what would help. */
final class Errors {
  private Errors() {}

  static InvalidValue of(Fault fault, Expression expression, Function<Object, String> describe) {
    for (Object culprit : fault.culprits()) {
      if (Undefined.isMissing(culprit)) {
        return missing((Undefined) culprit, expression, describe);
      }
    }
    String problem = "in {{ " + expression.span() + " }}: " + fault.problem(describe);
    return fault.kind() == Fault.Kind.LIMIT
        ? new OverLimit(problem)
        : new InvalidValue(problem, fault.remedy());
  }

  static Object named(Object value, Expression.Lookup lookup) {
    return value instanceof Undefined undefined
        ? undefined.named(String.join(".", lookup.path()))
        : value;
  }

  private static InvalidValue missing(
      Undefined missing, Expression expression, Function<Object, String> describe) {
    if (missing.name().isEmpty()) {
      return new InvalidValue(
          "in {{ " + expression.span() + " }}: " + lack(missing, describe),
          "give map a default, or select the items that have it");
    }
    String problem = "the template uses " + missing.name() + ", which has no value";
    String key = Values.isText(missing.key()) ? Values.text(missing.key()) : "";
    if (missing.parent() instanceof Map<?, ?> map
        && missing.name().contains(key)
        && !key.isEmpty()) {
      return new InvalidValue(problem, hint(missing.name(), key, map));
    }
    return new InvalidValue(
        problem + ": " + lack(missing, describe),
        Builtins.isMethod(key) ? "to call the method, add ()" : "to allow for that, use | default");
  }

  private static String lack(Undefined missing, Function<Object, String> describe) {
    return "there is nothing at "
        + describe.apply(missing.key()).replaceFirst("^the (text|number) ", "")
        + " in "
        + describe.apply(missing.parent());
  }

  private static String hint(String name, String key, Map<?, ?> parent) {
    List<String> known = parent.keySet().stream().map(String::valueOf).sorted().toList();
    return switch (StringUtils.substringBefore(name, ".")) {
      case "secrets" ->
          "set BELFRY_SECRET_"
              + key
              + " on the worker, or put a file of that name in its secrets folder";
      case "vars" -> "set BELFRY_VAR_" + key + " on the worker";
      case "env" -> "set " + key + " on the worker, or use | default";
      case "outputs" -> Spelling.hint(key, known).orElse(Template.UNWRITTEN_OUTPUT);
      default -> Spelling.hint(key, known).orElse("to allow for that, use | default");
    };
  }
}

package dev.belfry.templates.builtins;

import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Encoded;
import dev.belfry.templates.values.Encoding;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Undefined;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/**
 * One operator, filter, test, method or function. Its subject is what stands on its left.
 *
 * @param required how many of the parameters must be given
 * @param variadic whether it takes any further arguments, with or without names
 */
public record Builtin(
    String name,
    List<String> parameters,
    int required,
    boolean variadic,
    Function<Call, Object> body) {

  /** The signature is like {@code replace(old, new, count?)}, and may end in {@code *}. */
  static Builtin of(String signature, Function<Call, Object> body) {
    List<String> words = List.of(StringUtils.split(signature, "(, )"));
    List<String> parameters = words.stream().skip(1).filter(word -> !word.equals("*")).toList();
    return new Builtin(
        words.get(0),
        parameters.stream().map(parameter -> StringUtils.stripEnd(parameter, "?")).toList(),
        (int) parameters.stream().filter(parameter -> !parameter.endsWith("?")).count(),
        signature.endsWith("*)"),
        body);
  }

  Builtin named(String alias) {
    return new Builtin(alias, parameters, required, variadic, body);
  }

  public void requireFit(int positional, Collection<String> keywords) {
    for (String keyword : keywords) {
      int index = parameters.indexOf(keyword);
      if (index < 0 ? !variadic : index < positional) {
        throw misfit(index < 0 ? "has no argument " + keyword : "is given " + keyword + " twice");
      }
    }
    if (positional > parameters.size() && !variadic) {
      throw misfit("has too many arguments");
    }
    for (int index = positional; index < required; index++) {
      if (!keywords.contains(parameters.get(index))) {
        throw misfit("lacks its argument " + parameters.get(index));
      }
    }
  }

  private Fault misfit(String problem) {
    return Fault.type(name + " " + problem)
        .hint(parameters.isEmpty() ? "it takes none" : "it takes " + String.join(", ", parameters));
  }

  public Object call(
      Object subject, List<Object> positional, Map<String, Object> named, Budget budget) {
    budget.spend(1L + positional.size());
    if (!Builtins.acceptsMissing(this)) {
      requirePresent(subject);
      positional.forEach(Builtin::requirePresent);
      named.values().forEach(Builtin::requirePresent);
    }
    Object result = body.apply(new Call(this, subject, positional, named, budget));
    return Encoded.of(subject).isMarkup()
            && result instanceof String text
            && Builtins.keepsMarkup(this)
        ? new Encoded(text, Encoding.ALTERED)
        : result;
  }

  private static void requirePresent(Object value) {
    if (Undefined.isMissing(value)) {
      throw Fault.expected("a value", value);
    }
  }
}

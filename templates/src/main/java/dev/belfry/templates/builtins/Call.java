package dev.belfry.templates.builtins;

import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Comparison;
import dev.belfry.templates.values.None;
import dev.belfry.templates.values.Printing;
import dev.belfry.templates.values.Values;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The subject and the arguments of one call, each read as the type that the builtin needs. */
public record Call(
    Builtin builtin,
    Object subject,
    List<Object> positional,
    Map<String, Object> named,
    Budget budget) {

  /** An argument that was left out is null. */
  Object argument(String name) {
    return given(name).orElse(None.NONE);
  }

  Optional<Object> given(String name) {
    int index = builtin.parameters().indexOf(name);
    return Optional.ofNullable(index < positional.size() ? positional.get(index) : named.get(name));
  }

  /** Empty if it is null, too. */
  Optional<Object> optional(String name) {
    return given(name).filter(value -> value != None.NONE);
  }

  /** The positional arguments beyond the named parameters. */
  List<Object> rest() {
    return positional.subList(
        Math.min(builtin.parameters().size(), positional.size()), positional.size());
  }

  /** The subject, which must be text. */
  String text() {
    return paidFor(Values.text(subject));
  }

  String text(String name) {
    return paidFor(Values.text(argument(name)));
  }

  /** The subject as it would print, whatever its type. */
  String printed() {
    return print(subject);
  }

  String print(Object value) {
    return paidFor(new Printing(budget).text(value));
  }

  int count(String name, int otherwise) {
    return optional(name).map(Values::count).orElse(otherwise);
  }

  boolean flag(String name, boolean otherwise) {
    return given(name).map(Values::isTrue).orElse(otherwise);
  }

  List<Object> items() {
    return Values.items(subject, budget);
  }

  Comparison comparison() {
    return new Comparison(budget);
  }

  String join(String separator, List<String> texts) {
    var out = new StringBuilder();
    for (int index = 0; index < texts.size(); index++) {
      budget.append(out, index == 0 ? "" : separator);
      budget.append(out, texts.get(index));
    }
    return out.toString();
  }

  private String paidFor(String text) {
    budget.spendOnText(text.length());
    return text;
  }
}

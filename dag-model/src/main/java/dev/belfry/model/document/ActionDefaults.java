package dev.belfry.model.document;

import dev.belfry.model.text.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the action of a task or a callback, and merges into it what the DAG gives to its kind. */
final class ActionDefaults {
  /** What the short form of each kind stands for, without which the action is not whole. */
  private static final Map<String, String> MAIN_KEYS =
      Map.of("shell", "run", "http", "url", "email", "to", "plugin", "name");

  private final Field defaults;
  private final Field env;
  private final Field envAsShell;
  private final Set<String> kindsOfTasks = new HashSet<>();
  private boolean hasShell;

  ActionDefaults(Field dag) {
    this.defaults = dag.get("default_args");
    this.env = dag.get("env");
    this.envAsShell = dag.keeping("env"::equals);
  }

  /** In its long form. A task without one takes the one that is whole in {@code default_args}. */
  Optional<Field> ofTask(Field task) {
    Optional<Field> own = only(written(task), task);
    if (own.isEmpty()) {
      return only(written(defaults).filter(ActionDefaults::isWhole), task).map(this::inherited);
    }
    return own.map(action -> merged(action, inherited(longForm(defaults.get(action.name())))));
  }

  static boolean hasOwn(Field task) {
    return ActionReader.KEYS.stream().map(task::get).anyMatch(Field::isWritten);
  }

  Optional<Field> ofCallback(Field callback) {
    return only(written(callback), callback).map(this::withEnv);
  }

  /** Roughly what each task may take over, in characters. */
  long size() {
    return Stream.of(defaults, env)
        .filter(Field::isSet)
        .mapToLong(field -> field.node().size())
        .sum();
  }

  void warnOfUnused() {
    written(defaults)
        .filter(action -> !kindsOfTasks.contains(action.name()))
        .forEach(
            action ->
                action.warn("it has no effect, because no task has this kind of action", null));
    if (env.isSet() && !hasShell) {
      env.warn("it has no effect, because nothing in the DAG is a shell action", null);
    }
  }

  private Field inherited(Field action) {
    kindsOfTasks.add(action.name());
    return withEnv(action);
  }

  private Field withEnv(Field action) {
    boolean isShell = action.name().equals("shell");
    hasShell |= isShell;
    return isShell ? action.over(envAsShell) : action;
  }

  /** A request has one body, and one plugin's config means nothing to another. */
  private static Field merged(Field own, Field base) {
    Field name = base.get("name");
    if (own.get("name").isSet() && name.isSet() && !own.get("name").text().equals(name.text())) {
      return own;
    }
    return own.over(
        base.keeping(
            key ->
                !(key.equals("json") && own.get("body").isSet())
                    && !(key.equals("body") && own.get("json").isSet())));
  }

  private static Stream<Field> written(Field holder) {
    return ActionReader.KEYS.stream()
        .map(holder::get)
        .filter(Field::isWritten)
        .map(ActionDefaults::longForm);
  }

  private static Field longForm(Field action) {
    String main = MAIN_KEYS.get(action.name());
    return main == null ? action : action.expandedTo(main);
  }

  private static boolean isWhole(Field action) {
    String main = MAIN_KEYS.get(action.name());
    return main == null ? action.isSet() : action.get(main).isSet();
  }

  private static Optional<Field> only(Stream<Field> candidates, Field holder) {
    List<Field> actions = candidates.toList();
    if (actions.size() > 1) {
      holder.error(
          "it has both " + actions.get(0).name() + " and " + actions.get(1).name(),
          "keep one action");
    }
    return actions.stream().findFirst();
  }
}

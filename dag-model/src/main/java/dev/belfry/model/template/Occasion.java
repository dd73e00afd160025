package dev.belfry.model.template;

import dev.belfry.model.Hook;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When a template is rendered, which decides what its context holds.
 *
 * @param hook null for a task's own action, and for a listener's
 * @param hasResponse whether it is one of a request's outputs
 */
public record Occasion(Kind kind, @Nullable Hook hook, boolean hasResponse) {
  public enum Kind {
    TASK,
    TASK_CALLBACK,
    DAG_CALLBACK,
    LISTENER
  }

  public static final String RESPONSE = "response";

  public Occasion(Kind kind, @Nullable Hook hook) {
    this(kind, hook, false);
  }

  public Occasion withResponse() {
    return new Occasion(kind, hook, true);
  }

  public boolean has(String name) {
    return names().contains(name) || (hasResponse && name.equals(RESPONSE));
  }

  public List<String> names() {
    return kind == Kind.TASK ? ContextNames.FOR_TASKS : ContextNames.FOR_CALLBACKS;
  }
}

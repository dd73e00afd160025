package dev.belfry.plugin;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an {@link Action} is given, and how it answers. */
public interface ActionContext {
  /** The action's {@code config}, with its templates rendered. */
  Map<String, @Nullable Object> config();

  /**
   * All that a template could use, secrets and vars aside: {@code dag_id}, {@code ds}, {@code
   * event} and so on.
   */
  Map<String, @Nullable Object> values();

  /** The folder in which this worker runs shell actions, which need not be the process's own. */
  Path workdir();

  /** Adds a line to the attempt's log. Secrets are masked. */
  void log(String line);

  /** Sets a value that later tasks read as {@code outputs.<task>.<key>}. */
  void output(String key, String value);

  /** Makes the task end as {@code skipped} once the action returns. */
  void skip();
}

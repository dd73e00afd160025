package dev.belfry.plugin;

/** Work that a task or a callback does. One instance serves many threads at once. */
@FunctionalInterface
public interface Action extends Plugin {
  /**
   * Returning is success, and throwing is failure. The thread is interrupted when the attempt times
   * out or is stopped.
   */
  void run(ActionContext context) throws Exception;
}

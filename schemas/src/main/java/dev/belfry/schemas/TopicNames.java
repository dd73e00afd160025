package dev.belfry.schemas;

import java.util.regex.Pattern;

/** The topics that anyone may read or write. Each name follows the installation's prefix. */
public final class TopicNames {
  public static final String DAGS = "dags";
  public static final String COMMANDS = "commands";
  public static final String COMMAND_RESULTS = "command-results";
  public static final String DAG_RUN_EVENTS = "dag-run-events";
  public static final String SLA_EVENTS = "sla-events";
  public static final String SKIPPED_INTERVALS = "skipped-intervals";
  public static final String OVERRUN_EVENTS = "overrun-events";
  public static final String TASK_EVENTS = "task-events";
  public static final String DAG_EVENTS = "dag-events";
  public static final String CALLBACK_EVENTS = "callback-events";

  /** What may become part of a topic's name. Kafka allows no other characters. */
  public static final Pattern NAME_PART = Pattern.compile("[A-Za-z0-9._-]{1,100}");

  private TopicNames() {}

  public static String prefix(ClientConfig config) {
    String prefix = config.get("topic.prefix").orElse("belfry.");
    if (!NAME_PART.matcher(prefix).matches()) {
      throw new BelfryException(
          "topic.prefix may hold only ASCII letters, digits, '.', '_' and '-', but is '"
              + prefix
              + "'");
    }
    return prefix;
  }
}

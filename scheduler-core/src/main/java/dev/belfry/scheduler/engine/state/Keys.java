package dev.belfry.scheduler.engine.state;

import dev.belfry.protocol.Ticket;
import java.time.Instant;
import java.util.HexFormat;

/**
 * Where each row of a DAG or pool lives. Numbers and times are written so that keys sort as they
 * do.
 */
final class Keys {
  static final String HEAD = "";
  static final String RUN_BASELINE = "baseline";

  static final String RUNS = "run/";
  static final String UNFINISHED = "unfinished/";
  static final String QUEUE = "queue/";
  static final String PARKED = "parked/";
  static final String DATED = "dated/";
  static final String SKIPPED = "skipped/";
  static final String TIMERS = "timer/";
  static final String WATCHES = "watch/";
  static final String FOLLOWERS = "follower/";
  static final String DEAD_LETTERS = "dead/";
  static final String TASKS = "task/";
  static final String TICKETS = "ticket/";
  static final String STOPS = "stop/";
  static final String HELD = "held/";
  static final String VERSIONS = "version/";
  static final String WALKS = "walk/";
  static final String LINE = "line/";
  static final String RANKS = "rank/";
  static final String BACKLOGS = "backlog/";

  /**
   * A run's key begins with its chain: scheduled and backfill runs by logical date, all others by
   * creation.
   */
  static final String SLOT_CHAIN = "s";

  static final String UNSCHEDULED_CHAIN = "u";

  private Keys() {}

  static String slotRun(Instant slot) {
    return SLOT_CHAIN + sortable(slot);
  }

  static String unscheduledRun(long number) {
    return UNSCHEDULED_CHAIN + sortable(number);
  }

  static String runId(String runId) {
    return "id/" + runId;
  }

  static String inputs(String runKey) {
    return "inputs/" + runKey;
  }

  static String forecast(String runKey) {
    return "forecast/" + runKey;
  }

  static String task(String runKey, String taskId) {
    return TASKS + runKey + "/" + taskId;
  }

  static String stop(String runKey, String taskId) {
    return STOPS + runKey + "/" + taskId;
  }

  static String taskBaseline(String taskId) {
    return "baseline/" + taskId;
  }

  static String version(int number) {
    return VERSIONS + number;
  }

  static String versionUses(int number) {
    return "uses/" + number;
  }

  static String command(String commandId) {
    return "command/" + commandId;
  }

  static String callback(String callbackId) {
    return "callback/" + callbackId;
  }

  static String ticket(Ticket ticket) {
    return ticket(ticket.getDagId(), ticket.getNumber());
  }

  static String ticket(String dagId, long number) {
    return TICKETS + dagId + "/" + sortable(number);
  }

  /**
   * A time begins with a hexadecimal digit, which sorts between the marks of the other priorities.
   */
  static String placeInLine(int priority, Instant logicalDate, long arrival) {
    String rank =
        priority == 0 ? "" : (priority > 0 ? "+" : "~") + sortable(-(long) priority) + "/";
    return byDate(LINE + rank, logicalDate, sortable(arrival));
  }

  /** The highest priority sorts first. */
  static String rank(long priority) {
    return RANKS + sortable(-priority);
  }

  static long priorityIn(String rankKey) {
    return -(HexFormat.fromHexDigitsToLong(rankKey.substring(RANKS.length())) ^ Long.MIN_VALUE);
  }

  static String backlog(String dagId, String runId) {
    return BACKLOGS + dagId + "/" + runId;
  }

  /** An index by logical date, then by something unique. */
  static String byDate(String index, Instant date, String unique) {
    return index + sortable(date) + "/" + unique;
  }

  static String sortable(Instant time) {
    return sortable(time.toEpochMilli());
  }

  static String sortable(long number) {
    return HexFormat.of().toHexDigits(number ^ Long.MIN_VALUE);
  }

  /** The first key after all that begin with this prefix. */
  static String endOf(String prefix) {
    return prefix.substring(0, prefix.length() - 1)
        + (char) (prefix.charAt(prefix.length() - 1) + 1);
  }
}

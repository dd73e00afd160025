package dev.belfry.cli.lookup;

import static java.util.Objects.requireNonNullElseGet;

import dev.belfry.protocol.Awaited;
import dev.belfry.protocol.RunStatus;
import dev.belfry.protocol.Wait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Waiting runs, cut down to the first few of each kind of wait, so that one run that is stuck still
 * shows among thousands that are queued.
 *
 * @param leftOut how many runs that wait are not shown
 * @param others what those wait for; a run counts once for each kind of wait that it has
 */
record WaitDigest(List<RunStatus> shown, int leftOut, List<Others> others) {
  /** So many runs are all shown, whatever they wait for. */
  private static final int SHORT_LIST = 20;

  private static final int SHOWN_OF_A_KIND = 3;
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[ ,]+");

  /** What follows this may be an attempt's error, which can differ in every run. */
  private static final Pattern DETAIL = Pattern.compile("[;:] ");

  /** How many runs are left out that have one kind of wait, and the first of them with its wait. */
  record Others(int count, String runId, Wait example) {
    Others plus(Others later) {
      return new Others(count + later.count, runId, example);
    }
  }

  /** Waits are of one kind if they differ only in runs, numbers, times and details. */
  private record Kind(
      List<String> words,
      boolean blocked,
      @Nullable String dagId,
      @Nullable String pool,
      @Nullable String queue) {
    static Kind of(Wait wait) {
      Awaited awaited = requireNonNullElseGet(wait.getAwaited(), Awaited::new);
      String gist = DETAIL.split(wait.getReason(), 2)[0];
      return new Kind(
          BETWEEN_WORDS
              .splitAsStream(gist)
              .filter(word -> !word.equals(awaited.getRunId()))
              .filter(word -> word.chars().noneMatch(Character::isDigit))
              .toList(),
          wait.getBlocked(),
          awaited.getDagId(),
          awaited.getPool(),
          awaited.getQueue());
    }
  }

  static WaitDigest whole(List<RunStatus> runs) {
    return new WaitDigest(runs, 0, List.of());
  }

  static WaitDigest of(List<RunStatus> runs) {
    if (runs.size() <= SHORT_LIST) {
      return whole(runs);
    }
    List<RunStatus> shown = new ArrayList<>();
    Map<Kind, Integer> timesShown = new HashMap<>();
    Map<Kind, Others> others = new LinkedHashMap<>();
    int leftOut = 0;
    for (RunStatus run : runs) {
      Map<Kind, Wait> waits = new LinkedHashMap<>();
      run.getWaits().forEach(wait -> waits.putIfAbsent(Kind.of(wait), wait));
      if (waits.keySet().stream()
          .anyMatch(kind -> timesShown.getOrDefault(kind, 0) < SHOWN_OF_A_KIND)) {
        shown.add(run);
        waits.keySet().forEach(kind -> timesShown.merge(kind, 1, Integer::sum));
      } else if (!waits.isEmpty()) {
        leftOut++;
        waits.forEach(
            (kind, wait) -> others.merge(kind, new Others(1, run.getRunId(), wait), Others::plus));
      }
    }
    return new WaitDigest(shown, leftOut, List.copyOf(others.values()));
  }
}

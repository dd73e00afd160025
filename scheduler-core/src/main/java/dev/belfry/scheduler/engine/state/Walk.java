package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.RunState;
import dev.belfry.protocol.RunSucceeded;
import dev.belfry.protocol.WorkerId;
import dev.belfry.state.WalkRow;
import java.time.Instant;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.avro.specific.SpecificRecord;

/**
 * Work on each of a DAG's runs, stops, watches or followers, of which there may be more than one
 * step can take. It goes on where it stopped, so it sees each row as that is when its turn comes.
 */
public final class Walk {
  /** Those that are stored go on in the alphabetical order of these names, which never change. */
  public enum Kind {
    CANCEL_BACKFILL,
    CANCEL_DOOMED,
    /** A worker has started again, so what it was told to stop has stopped. */
    END_STOPS,
    /** A worker has started again, so what it was running is lost. */
    LOSE_ATTEMPTS,
    MIGRATE,
    /** The DAG has come back from being set aside. */
    PICK_UP_TASKS,
    RENEW_STOPS,
    /** A worker has left without reading its last grants. */
    REQUEUE_GRANTS,
    REVIEW_WATCHES,
    TELL_FOLLOWERS
  }

  private static final int PAGE = 100;

  final WalkRow row;
  private final Walks walks;
  private final boolean isStored;

  Walk(Walks walks, WalkRow row, boolean isStored) {
    this.walks = walks;
    this.row = row;
    this.isStored = isStored;
  }

  public Kind kind() {
    return Kind.valueOf(row.getKind());
  }

  public String subject() {
    return row.getSubject();
  }

  public WorkerId worker() {
    return requireNonNull(row.getWorker());
  }

  public long credit() {
    return requireNonNull(row.getCredit());
  }

  public RunSucceeded success() {
    return requireNonNull(row.getSuccess());
  }

  /** The earliest logical date of a run whose change it carries. */
  public Optional<Instant> since() {
    return Optional.ofNullable(row.getSince());
  }

  public void overUnfinishedRuns(Consumer<Run> visitor) {
    overRuns(
        run -> {
          visitor.accept(run);
          return true;
        },
        () -> false);
  }

  /**
   * Visits some of the tasks of each running run.
   *
   * @param chosen is asked again if a step ends within that run
   */
  public void overTasks(Function<Run, BitSet> chosen, Consumer<TaskRun> visitor) {
    // Thousands of queued runs may follow the last running one.
    boolean seesAll = row.getNextKey().isEmpty();
    int[] running = {0};
    overRuns(
        run -> {
          if (!run.is(RunState.RUNNING)) {
            return true;
          }
          running[0]++;
          return overTasks(run, chosen.apply(run), visitor);
        },
        () -> seesAll && running[0] == walks.runningRuns());
  }

  private boolean overTasks(Run run, BitSet tasks, Consumer<TaskRun> visitor) {
    for (int index = tasks.nextSetBit(row.getNextTask());
        index >= 0;
        index = tasks.nextSetBit(index + 1)) {
      visitor.accept(run.tasks().at(index));
      if (!walks.hasBudget()) {
        row.setNextTask(index + 1);
        return false;
      }
    }
    return true;
  }

  /**
   * @param visitor returns false if it has not finished with that run
   */
  private void overRuns(Predicate<Run> visitor, BooleanSupplier hasSeenAll) {
    while (!hasSeenAll.getAsBoolean()) {
      Run run = walks.firstUnfinishedFrom(row.getNextKey()).orElse(null);
      if (run == null) {
        break;
      }
      if (!run.key().text().equals(row.getNextKey())) {
        row.setNextKey(run.key().text());
        row.setNextTask(0);
      }
      if (!mayGoOn() || !visitor.test(run)) {
        walks.keep(this);
        return;
      }
      row.setNextKey(run.key().text() + "\0");
    }
    finish();
  }

  /**
   * @param count how many rows have this prefix, which saves a search if there are none
   */
  <T extends SpecificRecord> void overRows(
      String prefix, int count, Class<T> type, BiConsumer<String, T> visitor) {
    for (boolean hasMore = count > 0; hasMore; ) {
      Map<String, T> page =
          walks.table.range(prefix + row.getNextKey(), Keys.endOf(prefix), false, PAGE, type);
      for (Map.Entry<String, T> entry : page.entrySet()) {
        if (!mayGoOn()) {
          walks.keep(this);
          return;
        }
        visitor.accept(entry.getKey(), entry.getValue());
        row.setNextKey(entry.getKey().substring(prefix.length()) + "\0");
      }
      hasMore = page.size() == PAGE;
    }
    finish();
  }

  /** A new one does not overtake those that are stored. */
  private boolean mayGoOn() {
    return walks.hasBudget() && (isStored || !walks.anyStored());
  }

  private void finish() {
    if (row.getAgain()) {
      row.setAgain(false);
      row.setNextKey("");
      walks.keep(this);
    } else if (isStored || walks.anyStored()) {
      walks.drop(this);
    }
  }
}

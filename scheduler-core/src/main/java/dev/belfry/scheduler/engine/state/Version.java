package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.Dag;
import dev.belfry.model.Limits;
import dev.belfry.model.Plugins;
import dev.belfry.model.StoredForm;
import dev.belfry.model.TaskGraph;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.Schedule;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One version of a DAG, with what is worth working out only once. */
public final class Version {
  public final int number;
  public final Dag dag;
  public final TaskGraph graph;
  public final BitSet teardowns;
  public final BitSet withDeadline;
  public final BitSet lookingAtPreviousRun;

  /** The tasks' places in the document, those of the highest priority first. */
  private final int[] byPriority;

  private final Plugins plugins;
  private final Map<String, BitSet> byPool = new HashMap<>();
  private final IdentityHashMap<ActionSpec, String> actionTexts = new IdentityHashMap<>();
  private @Nullable Schedule schedule;

  Version(int number, Dag dag, Plugins plugins) {
    this.number = number;
    this.dag = dag;
    this.plugins = plugins;
    this.graph = new TaskGraph(dag.tasks());
    this.teardowns = graph.where(task -> task.order().teardownOf() != null);
    this.byPriority =
        IntStream.range(0, graph.size())
            .boxed()
            .sorted(Comparator.comparing(index -> -graph.task(index).priority()))
            .mapToInt(Integer::intValue)
            .toArray();
    this.withDeadline = graph.where(task -> task.deadline() != null);
    this.lookingAtPreviousRun = graph.where(task -> task.order().looksAtPreviousRun());
  }

  public Dag.Scheduling scheduling() {
    return dag.scheduling();
  }

  public boolean hasTimetable() {
    return dag.scheduling().timetable() != null;
  }

  /** Built on first use, so that a plugin's fault cannot stop runs that are under way. */
  public Schedule schedule() {
    if (schedule == null) {
      schedule =
          new Schedule(
              requireNonNull(dag.scheduling().timetable()), dag.scheduling().zone(), plugins);
    }
    return schedule;
  }

  /** The next slot up to {@code end_date}. */
  public Optional<Instant> slotAfter(Instant time) {
    return schedule().next(time).filter(slot -> !slot.isAfter(endDate()));
  }

  /** The newest slot up to {@code end_date} that is due by this time. */
  public Optional<Instant> newestSlotDueBy(Instant time) {
    return schedule()
        .newestDueBy(time)
        .flatMap(
            slot -> slot.isAfter(endDate()) ? schedule().atOrBefore(endDate()) : Optional.of(slot));
  }

  public Instant endDate() {
    return requireNonNullElse(dag.scheduling().endDate(), Instant.MAX);
  }

  /** How many slots one step may walk over. A plugin is asked on another thread, which is slow. */
  public int slotsPerStep() {
    return schedule().usesPlugin() ? 500 : 20_000;
  }

  /** The same, where each slot needs a look at the store. */
  public int lookupsPerStep() {
    return slotsPerStep() / 20;
  }

  /**
   * A time before the first slot that falls due after this time. It is as late as it can be, so
   * that a later edit of the schedule finds no slot from before.
   */
  public Instant beforeFirstDueAfter(Instant time) {
    Instant lastDue = schedule().newestDueBy(time).orElse(time.minus(Limits.MAX_DURATION));
    return Times.earlier(
        time, schedule().next(lastDue).map(first -> first.minusMillis(1)).orElse(time));
  }

  public boolean isSameAs(byte[] storedForm) {
    return Arrays.equals(storedForm, StoredForm.write(dag));
  }

  /** These tasks, by priority and then in the document's order. The set may shrink on the way. */
  public void inStartOrder(BitSet tasks, IntPredicate goesOn) {
    for (int index : byPriority) {
      if (tasks.get(index) && !goesOn.test(index)) {
        return;
      }
    }
  }

  /** The pools that these tasks name. */
  public List<String> poolsOf(BitSet tasks) {
    return tasks.stream()
        .mapToObj(index -> graph.task(index).pool())
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  public BitSet tasksOfPool(String pool) {
    return byPool.computeIfAbsent(pool, name -> graph.where(task -> name.equals(task.pool())));
  }

  public String textOf(ActionSpec action) {
    return actionTexts.computeIfAbsent(action, StoredForm::write);
  }
}

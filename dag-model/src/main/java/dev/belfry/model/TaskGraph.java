package dev.belfry.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A DAG's edges, with each task known by its place in the document. A teardown counts as downstream
 * of its setup.
 */
public final class TaskGraph {
  /** A setup task, its teardown, and the tasks on the paths from one to the other. */
  public record Bracket(int setup, int teardown, BitSet between) {}

  private final List<Task> tasks;
  private final Map<String, Integer> indexes = new HashMap<>();
  private final int[][] upstream;
  private final int[][] downstream;
  private final Map<Integer, Bracket> brackets = new ConcurrentHashMap<>();
  private volatile @Nullable List<Bracket> allBrackets;

  /** Edges to tasks that do not exist are left out. */
  public TaskGraph(List<Task> tasks) {
    this.tasks = tasks;
    tasks.forEach(task -> indexes.put(task.id(), indexes.size()));
    upstream = new int[tasks.size()][];
    List<IntStream.Builder> below = tasks.stream().map(task -> IntStream.builder()).toList();
    for (int index = 0; index < tasks.size(); index++) {
      Task task = tasks.get(index);
      upstream[index] =
          Stream.concat(task.upstream().stream(), Stream.ofNullable(task.order().teardownOf()))
              .mapToInt(this::indexOf)
              .filter(found -> found >= 0)
              .distinct()
              .toArray();
      for (int above : upstream[index]) {
        below.get(above).add(index);
      }
    }
    downstream = below.stream().map(builder -> builder.build().toArray()).toArray(int[][]::new);
  }

  public int size() {
    return tasks.size();
  }

  public Task task(int index) {
    return tasks.get(index);
  }

  /** -1 if there is no such task. */
  public int indexOf(String taskId) {
    return indexes.getOrDefault(taskId, -1);
  }

  public int[] upstream(int index) {
    return upstream[index];
  }

  public int[] downstream(int index) {
    return downstream[index];
  }

  public boolean isTeardown(int index) {
    return task(index).order().teardownOf() != null;
  }

  public BitSet where(Predicate<Task> test) {
    var found = new BitSet();
    IntStream.range(0, size()).filter(index -> test.test(task(index))).forEach(found::set);
    return found;
  }

  public BitSet ancestors(int index) {
    return ancestors(only(index));
  }

  public BitSet ancestors(BitSet of) {
    return reach(of, upstream, any -> true);
  }

  /** The tasks below these, going down only through those that pass the test. */
  public BitSet descendants(BitSet from, IntPredicate through) {
    return reach(from, downstream, through);
  }

  public Bracket bracketOf(int teardown) {
    return brackets.computeIfAbsent(
        teardown,
        key -> {
          int setup = indexOf(requireNonNull(task(teardown).order().teardownOf()));
          return new Bracket(setup, teardown, descendants(only(setup), ancestors(teardown)::get));
        });
  }

  public List<Bracket> brackets() {
    List<Bracket> all = allBrackets;
    if (all == null) {
      all = IntStream.range(0, size()).filter(this::isTeardown).mapToObj(this::bracketOf).toList();
      allBrackets = all;
    }
    return all;
  }

  /** The brackets that this task opens. */
  public List<Bracket> bracketsFrom(int setup) {
    if (brackets().isEmpty()) {
      return List.of();
    }
    return Arrays.stream(downstream[setup])
        .filter(below -> task(setup).id().equals(task(below).order().teardownOf()))
        .mapToObj(this::bracketOf)
        .toList();
  }

  /** Every task after all its upstream tasks. Those in or below a cycle are missing. */
  public int[] topologicalOrder() {
    int[] waiting = Arrays.stream(upstream).mapToInt(above -> above.length).toArray();
    int[] order = new int[size()];
    int count = 0;
    for (int index = 0; index < size(); index++) {
      if (waiting[index] == 0) {
        order[count++] = index;
      }
    }
    for (int done = 0; done < count; done++) {
      for (int below : downstream[order[done]]) {
        if (--waiting[below] == 0) {
          order[count++] = below;
        }
      }
    }
    return Arrays.copyOf(order, count);
  }

  /**
   * One cycle in running order, with its first task repeated at the end; empty if there is none.
   */
  public List<String> cycle() {
    var stuck = new BitSet();
    stuck.set(0, size());
    Arrays.stream(topologicalOrder()).forEach(stuck::clear);
    if (stuck.isEmpty()) {
      return List.of();
    }
    Set<Integer> walked = new LinkedHashSet<>();
    int at = stuck.nextSetBit(0);
    while (walked.add(at)) {
      at = Arrays.stream(upstream[at]).filter(stuck::get).findFirst().orElseThrow();
    }
    List<Integer> path = new ArrayList<>(walked);
    path.add(at);
    path = path.subList(path.indexOf(at), path.size());
    Collections.reverse(path);
    return path.stream().map(index -> task(index).id()).toList();
  }

  public static BitSet only(int index) {
    var one = new BitSet();
    one.set(index);
    return one;
  }

  private static BitSet reach(BitSet from, int[][] edges, IntPredicate through) {
    var reached = new BitSet();
    Deque<Integer> open = new ArrayDeque<>(from.stream().boxed().toList());
    while (!open.isEmpty()) {
      for (int next : edges[open.pop()]) {
        if (!reached.get(next) && through.test(next)) {
          reached.set(next);
          open.push(next);
        }
      }
    }
    return reached;
  }
}

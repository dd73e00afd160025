package dev.belfry.console.pages;

import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.belfry.console.store.Definition;
import dev.belfry.model.Task;
import dev.belfry.model.TaskGraph;
import dev.belfry.model.TriggerRule;
import dev.belfry.schemas.AvroJson;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.LayeredMetaDataProvider;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.OrderingStrategy;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/** A DAG's tasks as boxes from left to right, with SVG paths between them. */
public record GraphLayout(int width, int height, List<Box> boxes, List<String> edges) {
  /** More than this is neither quick to lay out nor possible to read. */
  public static final int MAX_TASKS = 150;

  private static final int MAX_EDGES = 400;
  private static final int WIDEST_LABEL = 250;
  private static final Cache<TaskGraph, GraphLayout> KNOWN =
      Caffeine.newBuilder().weakKeys().build();

  public record Box(
      String taskId, String label, String note, int x, int y, int width, int height) {}

  static {
    LayoutMetaDataService.getInstance()
        .registerLayoutMetaDataProviders(new LayeredMetaDataProvider());
  }

  static Optional<GraphLayout> of(Definition definition) {
    TaskGraph graph = definition.graph();
    boolean small =
        graph.size() <= MAX_TASKS
            && definition.dag().tasks().stream().mapToInt(task -> task.upstream().size()).sum()
                <= MAX_EDGES;
    return small ? Optional.of(KNOWN.get(graph, GraphLayout::layOut)) : Optional.empty();
  }

  /** ELK does not promise that two layouts can run at once. */
  private static synchronized GraphLayout layOut(TaskGraph graph) {
    ElkNode root = ElkGraphUtil.createGraph();
    root.setProperty(LayeredOptions.DIRECTION, Direction.RIGHT)
        .setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 44.0)
        .setProperty(LayeredOptions.MERGE_EDGES, true)
        .setProperty(LayeredOptions.CONSIDER_MODEL_ORDER_STRATEGY, OrderingStrategy.NODES_AND_EDGES)
        .setProperty(LayeredOptions.SEPARATE_CONNECTED_COMPONENTS, false);
    List<ElkNode> nodes =
        IntStream.range(0, graph.size())
            .mapToObj(
                index -> {
                  ElkNode node = ElkGraphUtil.createNode(root);
                  node.setDimensions(Math.max(140, 52 + widthOf(labelOf(graph.task(index)))), 48);
                  return node;
                })
            .toList();
    List<ElkEdge> edges =
        IntStream.range(0, graph.size())
            .boxed()
            .flatMap(
                index -> {
                  // The edge from a setup to its teardown is drawn only if nothing else leads
                  // there.
                  int[] above =
                      graph.isTeardown(index) && !graph.bracketOf(index).between().isEmpty()
                          ? graph.task(index).upstream().stream().mapToInt(graph::indexOf).toArray()
                          : graph.upstream(index);
                  return Arrays.stream(above)
                      .mapToObj(
                          from -> ElkGraphUtil.createSimpleEdge(nodes.get(from), nodes.get(index)));
                })
            .toList();
    new LayeredLayoutProvider().layout(root, new NullElkProgressMonitor());
    List<Box> boxes =
        IntStream.range(0, graph.size())
            .mapToObj(index -> boxOf(graph.task(index), nodes.get(index)))
            .toList();
    return new GraphLayout(
        (int) root.getWidth(),
        (int) root.getHeight(),
        boxes,
        edges.stream().map(edge -> pathOf(edge.getSections().get(0))).toList());
  }

  private static Box boxOf(Task task, ElkNode node) {
    String action =
        task.job().action().getClass().getSimpleName().replace("From", "").toLowerCase(Locale.ROOT);
    String note =
        task.order().teardownOf() != null
            ? "teardown"
            : task.rule() == TriggerRule.ALL_SUCCESS
                ? action
                : Show.words(AvroJson.word(task.rule()));
    return new Box(
        task.id(),
        labelOf(task),
        note,
        (int) node.getX(),
        (int) node.getY(),
        (int) node.getWidth(),
        (int) node.getHeight());
  }

  /** Long ids often differ only at their ends, so it is the middle that goes. */
  private static String labelOf(Task task) {
    int[] letters = task.id().codePoints().toArray();
    String label = task.id();
    for (int half = letters.length / 2; widthOf(label) > WIDEST_LABEL; half--) {
      label = new String(letters, 0, half) + "…" + new String(letters, letters.length - half, half);
    }
    return label;
  }

  /** A generous guess in pixels. The style sheet cuts off what a wider font makes of it. */
  private static int widthOf(String label) {
    return label
        .codePoints()
        .map(
            letter ->
                letter >= 0x1100 || "mwMW".indexOf(letter) >= 0
                    ? 14
                    : letter > 0x7F || Character.isUpperCase(letter) ? 11 : 8)
        .sum();
  }

  private static String pathOf(ElkEdgeSection edge) {
    return "M"
        + (int) edge.getStartX()
        + " "
        + (int) edge.getStartY()
        + edge.getBendPoints().stream()
            .map(bend -> "L" + (int) bend.getX() + " " + (int) bend.getY())
            .collect(joining())
        + "L"
        + (int) edge.getEndX()
        + " "
        + (int) edge.getEndY();
  }
}

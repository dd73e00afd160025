package dev.belfry.model.text;

import dev.belfry.model.Limits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;

/** Builds one document's nodes from the parser's events, and stops as soon as it passes a limit. */
final class TreeBuilder {
  static final String QUOTE_STAR =
      "put a value that starts with * in quotes, as in \"*/5 * * * *\"";
  static final String QUOTE_BRACES = "put a value with {{ }} in quotes, as in \"{{ ds }}\"";

  static final String USE_PLAIN_SPACES =
      "replace the no-break spaces (U+00A0), which come with text copied from a web page, by plain ones";

  /** Text that starts so has a no-break space in its indentation, or after its key or dash. */
  static final Pattern NO_BREAK_SPACE = Pattern.compile(" *+(- ++)?([\\w.-]++:|-)?\u00a0");

  /** Ends the reading of the text. */
  static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final transient Problem problem;

    Refusal(Mark at, String message, @Nullable String hint) {
      this.problem = new Problem(at.getLine() + 1, at.getColumn() + 1, message, hint, false);
    }

    Problem problem() {
      return problem;
    }
  }

  /** A list or mapping that is still being read. */
  private static final class Open {
    final Node node;
    final @Nullable String anchor;
    final List<Node> merged = new ArrayList<>();
    @Nullable Node key;

    Open(Node node, @Nullable String anchor) {
      this.node = node;
      this.anchor = anchor;
    }
  }

  private final Problems problems;
  private final long sizeLimit;
  private final Deque<Open> open = new ArrayDeque<>();
  private final Map<String, Node> anchors = new HashMap<>();
  private @Nullable Node root;
  private long size;

  TreeBuilder(Problems problems, long sizeLimit) {
    this.problems = problems;
    this.sizeLimit = sizeLimit;
  }

  @Nullable Node root() {
    return root;
  }

  void accept(Event event) {
    Mark at = event.getStartMark().orElseThrow();
    switch (event.getEventId()) {
      case Scalar -> {
        var scalar = (ScalarEvent) event;
        Node node =
            start(
                scalar.isPlain() && scalar.getTag().isEmpty() ? Node.Kind.PLAIN : Node.Kind.QUOTED,
                scalar.getValue(),
                at);
        checkTag(scalar, node);
        if (scalar.isPlain() && NO_BREAK_SPACE.matcher(node.text).lookingAt()) {
          throw new Refusal(at, "YAML does not read a no-break space as a space", USE_PLAIN_SPACES);
        }
        finish(new Open(node, anchorOf(scalar)), event);
      }
      case SequenceStart ->
          open.push(new Open(start(Node.Kind.LIST, "", at), anchorOf((NodeEvent) event)));
      case MappingStart ->
          open.push(new Open(start(Node.Kind.MAPPING, "", at), anchorOf((NodeEvent) event)));
      case SequenceEnd, MappingEnd -> finish(open.pop(), event);
      case Alias -> {
        String name = ((AliasEvent) event).getAlias().getValue();
        Node named = anchors.get(name);
        if (named == null) {
          throw new Refusal(
              at,
              "YAML reads *" + name + " as an alias, and nothing before it has that anchor",
              QUOTE_STAR);
        }
        grow(named.size, named.depth, at);
        attach(named, at);
      }
      default -> {}
    }
  }

  private Node start(Node.Kind kind, String text, Mark at) {
    var node = new Node(kind, text, at.getLine() + 1, at.getColumn() + 1, at.getIndex());
    node.depth = node.isScalar() ? 0 : 1;
    grow(node.size, node.depth, at);
    return node;
  }

  private void checkTag(ScalarEvent scalar, Node node) {
    scalar
        .getTag()
        .filter(tag -> !tag.equals("tag:yaml.org,2002:str"))
        .ifPresent(
            tag ->
                problems.error(
                    node,
                    "YAML reads " + tag + " as a tag, which Belfry does not know",
                    "put a value that starts with ! in quotes"));
  }

  private void grow(long added, int depth, Mark at) {
    size += added;
    if (size > sizeLimit) {
      throw new Refusal(
          at,
          "the document is over the limit of "
              + (sizeLimit >> 10)
              + " KB, counted with its aliases expanded",
          null);
    }
    if (open.size() + depth > Limits.NESTING) {
      throw new Refusal(
          at, "the document is nested deeper than the limit of " + Limits.NESTING, null);
    }
  }

  private void finish(Open done, Event last) {
    for (Node source : done.merged) {
      source.entries.forEach(done.node.entries::putIfAbsent);
    }
    done.node.end = last.getEndMark().orElseThrow().getIndex();
    if (done.anchor != null) {
      anchors.put(done.anchor, done.node);
    }
    attach(done.node, last.getStartMark().orElseThrow());
  }

  private void attach(Node node, Mark at) {
    Open parent = open.peek();
    if (parent == null) {
      root = node;
      return;
    }
    parent.node.size += node.size;
    parent.node.depth = Math.max(parent.node.depth, node.depth + 1);
    if (parent.node.kind == Node.Kind.LIST) {
      parent.node.items.add(node);
    } else if (parent.key != null) {
      put(parent, parent.key, node);
      parent.key = null;
    } else if (node.isScalar()) {
      parent.key = node;
    } else {
      throw new Refusal(at, "YAML reads this as a mapping used as a key", QUOTE_BRACES);
    }
  }

  private void put(Open parent, Node key, Node value) {
    if (key.kind == Node.Kind.PLAIN && key.text.equals("<<")) {
      List<Node> sources = value.kind == Node.Kind.LIST ? value.items : List.of(value);
      if (sources.stream().anyMatch(source -> source.kind != Node.Kind.MAPPING)) {
        problems.error(key, "<< merges only mappings", null);
      }
      parent.merged.addAll(sources);
      return;
    }
    Node.Entry earlier = parent.node.entries.putIfAbsent(key.text, new Node.Entry(key, value));
    if (earlier != null) {
      problems.error(
          key,
          "the key '" + key.text + "' is repeated; it is also on line " + earlier.key().line(),
          key.text.equals("dag_id") ? "separate DAGs with a line of ---" : null);
    }
  }

  private static @Nullable String anchorOf(NodeEvent event) {
    return event.getAnchor().map(anchor -> anchor.getValue()).orElse(null);
  }
}

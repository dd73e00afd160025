package dev.belfry.model.text;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A YAML value with its position. An alias is the very node that it names. */
public final class Node {
  enum Kind {
    PLAIN,
    QUOTED,
    LIST,
    MAPPING
  }

  record Entry(Node key, Node value) {}

  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

  final Kind kind;
  final String text;
  final List<Node> items;
  final Map<String, Entry> entries;
  private final int line;
  private final int column;
  private final int start;
  int end;

  /** How deep and how large this is with its aliases expanded. */
  int depth;

  long size;

  Node(Kind kind, String text, int line, int column, int start) {
    this.kind = kind;
    this.text = text;
    this.items = kind == Kind.LIST ? new ArrayList<>() : List.of();
    this.entries = kind == Kind.MAPPING ? new LinkedHashMap<>() : Map.of();
    this.line = line;
    this.column = column;
    this.start = start;
    this.size = text.length() + 1L;
  }

  public int line() {
    return line;
  }

  public int column() {
    return column;
  }

  /** Where it begins in the text, in code points. */
  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  /** Roughly its characters, with aliases expanded. */
  public long size() {
    return size;
  }

  Node keeping(Predicate<String> isKept) {
    Node kept = emptyMapping();
    kept.entries.putAll(entries);
    kept.entries.keySet().removeIf(isKept.negate());
    return kept;
  }

  Node under(String key, Node place) {
    Node mapping = emptyMapping();
    mapping.entries.put(key, new Entry(place, this));
    return mapping;
  }

  /** The base's keys come first, so that where two spellings mean one key, this node's wins. */
  Node over(Node base) {
    if (kind != Kind.MAPPING || base.kind != Kind.MAPPING) {
      return this;
    }
    Node merged = emptyMapping();
    merged.entries.putAll(base.entries);
    entries.forEach(
        (key, own) -> {
          Entry inherited = base.entries.get(key);
          if (inherited == null) {
            merged.entries.put(key, own);
          } else if (own.value().isNull()) {
            merged.entries.remove(key);
          } else {
            merged.entries.put(key, new Entry(own.key(), own.value().over(inherited.value())));
          }
        });
    return merged;
  }

  private Node emptyMapping() {
    return new Node(Kind.MAPPING, "", line, column, start);
  }

  boolean isScalar() {
    return kind == Kind.PLAIN || kind == Kind.QUOTED;
  }

  boolean isNull() {
    return kind == Kind.PLAIN && NULLS.contains(text);
  }
}

package dev.belfry.model.text;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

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

  boolean isScalar() {
    return kind == Kind.PLAIN || kind == Kind.QUOTED;
  }

  boolean isNull() {
    return kind == Kind.PLAIN && NULLS.contains(text);
  }
}

package dev.belfry.model.text;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.belfry.schemas.Json;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place in a document, which may be empty. Reading it as the wrong thing records a problem there
 * and gives nothing.
 */
public final class Field {
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]{0,17}");
  private static final Pattern DECIMAL =
      Pattern.compile(
          "-?((0|[1-9][0-9]{0,50})?\\.[0-9]{1,50}([eE][-+]?[0-9]{1,2})?|[1-9][0-9]{0,50}([eE][-+][0-9]{1,2})?)");

  private final String name;
  private final @Nullable Node node;
  private final Node place;
  private final Problems problems;

  private Field(String name, @Nullable Node node, Node place, Problems problems) {
    this.name = name;
    this.node = node;
    this.place = place;
    this.problems = problems;
  }

  public static Field root(String name, Node root, Problems problems) {
    return new Field(name, root, root, problems);
  }

  public String name() {
    return name;
  }

  /** Its key, or else the nearest thing that was written. */
  public Node place() {
    return place;
  }

  public Node node() {
    return requireNonNullElse(node, place);
  }

  public Problems problems() {
    return problems;
  }

  /** Whether the key is there at all, even with null. */
  public boolean isWritten() {
    return node != null;
  }

  public boolean isSet() {
    return node != null && !node.isNull();
  }

  public boolean isMapping() {
    return node != null && node.kind == Node.Kind.MAPPING;
  }

  public boolean is(String word) {
    return node != null && node.isScalar() && node.text.strip().equalsIgnoreCase(word);
  }

  public Field get(String key) {
    Node.Entry entry = node == null ? null : node.entries.get(key);
    return entry == null
        ? new Field(key, null, place, problems)
        : new Field(key, entry.value(), entry.key(), problems);
  }

  /** A mapping with only those of its keys that pass the test. */
  public Field keeping(Predicate<String> isKept) {
    return node == null || !isMapping() ? this : as(node.keeping(isKept));
  }

  /** The long form of a short one: a value that is no mapping goes under this key. */
  public Field expandedTo(String key) {
    return node == null || node.isNull() || isMapping() ? this : as(node.under(key, place));
  }

  /**
   * This, with whatever it lacks taken from the other. Mappings merge key by key, and null unsets.
   */
  public Field over(Field base) {
    if (node == null) {
      return base.node == null ? this : new Field(name, base.node, base.place, problems);
    }
    return base.node == null ? this : as(node.over(base.node));
  }

  private Field as(Node changed) {
    return new Field(name, changed, place, problems);
  }

  public Field required() {
    if (!isSet()) {
      problems.error(place, "'" + name + "' is required", null);
    }
    return this;
  }

  /** Checks that this is a mapping with no other keys, or is not set. */
  public Field withKeys(Collection<String> known) {
    return withKeys(known, Map.of());
  }

  /** The same, with hints for keys that people bring from elsewhere. */
  public Field withKeys(Collection<String> known, Map<String, String> hints) {
    for (Field entry : entries()) {
      if (!known.contains(entry.name)) {
        problems.error(
            entry.place,
            "unknown key '" + entry.name + "' in " + name,
            Optional.ofNullable(hints.get(entry.name))
                .or(() -> Spelling.hint(entry.name, known))
                .orElse(null));
      }
    }
    return this;
  }

  public List<Field> entries() {
    if (isSet() && !isMapping()) {
      error("expected keys and values, but found " + found(), null);
    }
    return node == null ? List.of() : node.entries.keySet().stream().map(this::get).toList();
  }

  /** A list's items; one bare item is a list of one. */
  public List<Field> items() {
    if (node == null || node.isNull()) {
      return List.of();
    }
    return node.kind == Node.Kind.LIST
        ? node.items.stream().map(item -> new Field(name, item, item, problems).required()).toList()
        : List.of(this);
  }

  public <T> List<T> each(Function<String, T> parser) {
    return items().stream().flatMap(item -> item.as(parser).stream()).toList();
  }

  /** A single value, as the parser reads its text. */
  public <T> Optional<T> as(Function<String, T> parser) {
    if (node == null || node.isNull()) {
      return Optional.empty();
    }
    if (!node.isScalar()) {
      error("expected a single value, but found " + found(), null);
      return Optional.empty();
    }
    String text = node.text;
    return attempt(() -> parser.apply(text));
  }

  /** Blames this field if the work finds a value invalid. */
  public <T> Optional<T> attempt(Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (InvalidValue e) {
      error(e.problem(), e.hint());
      return Optional.empty();
    }
  }

  public Optional<String> text() {
    return as(text -> text);
  }

  public boolean flag(boolean otherwise) {
    return as(Scalars::flag).orElse(otherwise);
  }

  public Optional<Integer> number(int least, int most) {
    return as(text -> Scalars.number(text, least, most));
  }

  public Optional<Duration> duration() {
    return as(Durations::parse);
  }

  public Optional<Duration> positiveDuration() {
    return as(Durations::positive);
  }

  public <E extends Enum<E>> Optional<E> choice(Collection<E> choices) {
    return as(text -> Spelling.choice(text, choices));
  }

  /**
   * The value as JSON would have it. What would not print as it was typed stays text, such as the
   * postcode 01234, the phone number +15550100 and the commit 6063e25.
   */
  public @Nullable Object plain() {
    if (node == null || node.isNull()) {
      return null;
    }
    return switch (node.kind) {
      case QUOTED -> node.text;
      case PLAIN -> scalar(node.text);
      case LIST ->
          node.items.stream().map(item -> new Field(name, item, item, problems).plain()).toList();
      case MAPPING -> plainMapping();
    };
  }

  public Map<String, @Nullable Object> plainMapping() {
    Map<String, @Nullable Object> mapping = new LinkedHashMap<>();
    entries().forEach(entry -> mapping.put(entry.name, entry.plain()));
    return mapping;
  }

  /**
   * This value as a document of its own, in flow style, with every single value spelt as it was.
   */
  public String toYaml() {
    Node written = node();
    return switch (written.kind) {
      case PLAIN -> written.text.matches("[\\w.+~-]*") ? written.text : Json.write(written.text);
      case QUOTED -> Json.write(written.text);
      case LIST ->
          written.items.stream()
              .map(item -> new Field(name, item, item, problems).toYaml())
              .collect(joining(", ", "[", "]"));
      case MAPPING ->
          entries().stream()
              .map(entry -> Json.write(entry.name) + ": " + entry.toYaml())
              .collect(joining(", ", "{", "}"));
    };
  }

  /** Every key of every mapping in or below this field. */
  public Stream<Field> keys() {
    if (node == null || node.isScalar()) {
      return Stream.empty();
    }
    return isMapping()
        ? entries().stream().flatMap(entry -> Stream.concat(Stream.of(entry), entry.keys()))
        : node.items.stream().flatMap(item -> new Field(name, item, item, problems).keys());
  }

  /** Every single value in or below this field. */
  public Stream<Field> leaves() {
    if (node == null || node.isScalar()) {
      return Stream.of(this);
    }
    return (isMapping()
            ? entries().stream()
            : node.items.stream().map(item -> new Field(name, item, item, problems)))
        .flatMap(Field::leaves);
  }

  public void error(String message, @Nullable String hint) {
    problems.error(blamed(), label() + ": " + message, hint);
  }

  public void warn(String message, @Nullable String hint) {
    problems.warn(blamed(), label() + ": " + message, hint);
  }

  /** The key as it was written, which for a short form is the one above. */
  private String label() {
    return node != null && !node.equals(place) && place.isScalar() ? place.text : name;
  }

  private Node blamed() {
    return node != null && node.isScalar() && !node.isNull() ? node : place;
  }

  private static Object scalar(String text) {
    if (text.matches("true|True|TRUE|false|False|FALSE")) {
      return Boolean.valueOf(text);
    }
    if (INTEGER.matcher(text).matches()) {
      return Long.valueOf(text);
    }
    return DECIMAL.matcher(text).matches() ? new BigDecimal(text) : text;
  }

  private String found() {
    Node written = node();
    return written.isScalar()
        ? "'" + written.text + "'"
        : written.kind == Node.Kind.LIST ? "a list" : "keys and values";
  }
}

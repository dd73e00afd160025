package dev.belfry.worker;

import static java.util.stream.Collectors.joining;

import dev.belfry.model.template.Piece;
import dev.belfry.model.template.Reference;
import dev.belfry.model.template.Template;
import dev.belfry.schemas.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Renders the templates of one attempt, with only the secrets that each of them names. */
final class Rendering {
  private static final int MOST_CACHED = 2000;
  private static final Map<String, Template> PARSED = new ConcurrentHashMap<>();

  private final Map<String, @Nullable Object> values;
  private final Secrets secrets;

  Rendering(Map<String, @Nullable Object> values, Secrets secrets) {
    this.values = values;
    this.secrets = secrets;
  }

  Map<String, @Nullable Object> values() {
    return values;
  }

  Masker masker() {
    return secrets.masker();
  }

  /** The event that a callback or a listener is about. */
  Optional<Map<String, @Nullable Object>> event() {
    return Optional.ofNullable(values.get("event")).map(Json::asObject);
  }

  List<Piece> pieces(String source) {
    if (PARSED.size() > MOST_CACHED) {
      PARSED.clear();
    }
    Template template = PARSED.computeIfAbsent(source, Template::parse);
    Map<String, @Nullable Object> context = new HashMap<>();
    template.references().stream()
        .map(Reference::root)
        .filter(values::containsKey)
        .forEach(name -> context.put(name, values.get(name)));
    context.putAll(secrets.namedIn(template.references()));
    return template.render(context);
  }

  String text(String source) {
    return escaped(source, Piece.Value::text);
  }

  String escaped(String source, Function<Piece.Value, String> escape) {
    return pieces(source).stream()
        .map(piece -> piece instanceof Piece.Value value ? escape.apply(value) : piece.text())
        .collect(joining());
  }

  String html(String source) {
    return escaped(
        source,
        value ->
            Set.of("e", "escape").contains(value.lastFilter())
                ? value.text()
                : Escapes.html(value.text()));
  }

  /** Renders each string of a JSON value. One that is nothing but a list or a mapping stays one. */
  @Nullable Object tree(@Nullable Object node) {
    if (node instanceof String source) {
      List<Piece> pieces = pieces(source);
      boolean structured =
          pieces.size() == 1
              && pieces.get(0) instanceof Piece.Value only
              && (only.value() instanceof Map<?, ?> || only.value() instanceof List<?>);
      return structured
          ? ((Piece.Value) pieces.get(0)).value()
          : pieces.stream().map(Piece::text).collect(joining());
    }
    if (node instanceof List<?> items) {
      return items.stream().map(this::tree).toList();
    }
    if (node instanceof Map<?, ?>) {
      Map<String, @Nullable Object> rendered = Json.asObject(node);
      rendered.replaceAll((key, value) -> tree(value));
      return rendered;
    }
    return node;
  }
}

package dev.belfry.worker;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.belfry.model.template.ContextNames;
import dev.belfry.model.template.ContextSamples;
import dev.belfry.schemas.Json;
import dev.belfry.templates.Piece;
import dev.belfry.templates.Reference;
import dev.belfry.templates.Template;
import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Values;
import dev.belfry.templates.web.Bodies;
import dev.belfry.text.InvalidValue;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Renders the templates of one attempt, within one budget, and with only the secrets that they
 * name.
 */
final class Rendering {
  /** A template that an earlier release accepted, and this one does not. */
  static final class Outdated extends InvalidValue {
    private static final long serialVersionUID = 1L;

    Outdated(InvalidValue cause) {
      super("change this template, and publish the DAG again: " + cause.problem(), cause.hint());
    }
  }

  private static final int CACHED_CHARS = 4_000_000;
  private static final int MIN_DERIVED = 3;

  /** Loaded only by a process that meets a template. */
  private static final class Parsed {
    static final Cache<String, Template> CACHE =
        Caffeine.newBuilder()
            .maximumWeight(CACHED_CHARS)
            .<String, Template>weigher((source, template) -> source.length() + 100)
            .executor(Runnable::run)
            .build();
  }

  private final Map<String, @Nullable Object> values;
  private final Secrets secrets;
  private final SealedOutputs outputs;
  private final Budget budget;
  private final Map<String, List<Piece>> rendered = new HashMap<>();

  Rendering(
      Map<String, @Nullable Object> given, Secrets secrets, Seal seal, BooleanSupplier isStopped) {
    this.values = new HashMap<>(given);
    this.secrets = secrets;
    this.outputs =
        new SealedOutputs(
            values.get("outputs"),
            values.remove(ContextNames.SEALED_OUTPUTS),
            seal,
            secrets.masker());
    this.budget = new Budget(Budget.MAX_STEPS, isStopped);
  }

  /** The context as it came, in which a sealed output is masked. */
  Map<String, @Nullable Object> values() {
    return values;
  }

  Map<String, @Nullable Object> wholeValues() {
    Map<String, @Nullable Object> whole = new HashMap<>(values);
    whole.put("outputs", outputs.openedAt(List.of("outputs")));
    return whole;
  }

  /** The event that a callback or a listener is about. */
  Optional<Map<String, @Nullable Object>> event() {
    return Optional.ofNullable(values.get("event")).map(Json::asObject);
  }

  String text(String source) {
    return Piece.textOf(pieces(source));
  }

  List<Piece> pieces(String source) {
    return pieces(source, Map.of());
  }

  /** With further names, such as that of a response. */
  List<Piece> pieces(String source, Map<String, Object> more) {
    if (!Template.hasSyntax(source)) {
      return List.of(new Piece.Literal(source));
    }
    Template template = parsed(source);
    Map<String, @Nullable Object> context = new HashMap<>(secrets.namedIn(template.references()));
    for (Reference reference : template.references()) {
      String name = reference.root();
      if (name.equals("outputs")) {
        context.put(name, outputs.openedAt(reference.path()));
      } else if (values.containsKey(name) && !context.containsKey(name)) {
        Object value = values.get(name);
        context.put(
            name,
            ContextNames.TIMES.contains(name) && value instanceof String time
                ? Instant.parse(time)
                : value);
      }
    }
    context.putAll(more);
    List<Piece> pieces =
        template.render(context, path -> Secrets.isSecret(path) || outputs.isSealed(path), budget);
    pieces.forEach(this::maskIfMadeFromSecret);
    rendered.put(source, pieces);
    return pieces;
  }

  /** What a template has rendered as, for people to see. */
  List<Piece> shown(String source) {
    List<Piece> pieces = rendered.get(source);
    return Piece.masked(pieces != null ? pieces : pieces(source));
  }

  static Template parsed(String source) {
    return Parsed.CACHE.get(source, Rendering::parse);
  }

  /** What is stored may be older than the rules, and would then give another answer than it did. */
  private static Template parse(String source) {
    try {
      Template template = Template.parse(source);
      template.checkPitfalls(ContextSamples.ofAnyDag(), new Budget());
      return template;
    } catch (InvalidValue e) {
      throw new Outdated(e);
    }
  }

  /** As {@code {{ secrets.KEY | upper }}} is, which the masker would not know. */
  private void maskIfMadeFromSecret(Piece piece) {
    if (piece instanceof Piece.Value value
        && value.origin().isSecret()
        && Values.isText(value.value())
        && value.text().length() >= (value.origin().isData() ? Masker.MIN_PART : MIN_DERIVED)
        && secrets.masker().secretIn(value.text()).isEmpty()) {
      secrets.masker().add("in " + value, value.text());
    }
  }

  /** Renders each string of a JSON value. */
  static @Nullable Object tree(@Nullable Object node, Function<String, List<Piece>> pieces) {
    return mapStrings(node, source -> Bodies.jsonValue(pieces.apply(source)));
  }

  static @Nullable Object mapStrings(
      @Nullable Object node, Function<String, @Nullable Object> change) {
    if (node instanceof String text) {
      return change.apply(text);
    }
    if (node instanceof List<?> items) {
      return items.stream().map(item -> mapStrings(item, change)).toList();
    }
    if (node instanceof Map<?, ?>) {
      Map<String, @Nullable Object> changed = Json.asObject(node);
      changed.replaceAll((key, value) -> mapStrings(value, change));
      return changed;
    }
    return node;
  }
}

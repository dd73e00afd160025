package dev.belfry.model.template;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.OverrunWarning;
import dev.belfry.events.SlaMissed;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.model.Hook;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Json;
import dev.belfry.templates.Guess;
import dev.belfry.templates.Guess.Certainty;
import dev.belfry.templates.Samples;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/** What is known of a template's context before there is a run. */
public final class ContextSamples {
  private static final Instant DATE = Instant.parse("2026-01-15T00:00:00Z");
  private static final Map<String, String> DATES = ContextNames.dates(DATE, ZoneOffset.UTC);
  private static final Map<String, Object> TEXTS = Samples.anyKeys(Samples.TEXT);

  private final Offered offered;
  private final Object defaults;
  private final Map<String, Object> paramTypes;

  public ContextSamples(Offered offered) {
    this.offered = offered;
    // Through JSON, as they travel.
    Map<String, @Nullable Object> params =
        offered.paramNames().isEmpty() ? Map.of() : Json.readObject(Json.write(offered.params()));
    this.defaults = params;
    this.paramTypes =
        offered.params() == null ? Samples.anyKeys(Samples.ANYTHING) : new HashMap<>();
    params.forEach((name, value) -> paramTypes.put(name, typeOf(value)));
  }

  /** For an action that is already published, of whose document nothing more is known. */
  public static Samples ofAnyDag() {
    return new Samples(
        name ->
            sample(
                name.equals("outputs")
                    ? Samples.anyKeys(TEXTS)
                    : ContextNames.OF_THE_WORKER.contains(name) ? TEXTS : Samples.ANYTHING),
        ContextSamples::mayHoldNumber);
  }

  /** Everything that some run might have. */
  public Samples ofAnyRun(Occasion occasion) {
    return new Samples(name -> general(name, occasion), ContextSamples::mayHoldNumber);
  }

  /** What the scheduler's own runs have on this very occasion. */
  public Samples ofScheduledRun(Occasion occasion) {
    return new Samples(
        name -> particular(name, occasion).or(() -> general(name, occasion)),
        ContextSamples::mayHoldNumber);
  }

  private Optional<Guess> general(String name, Occasion occasion) {
    if (!occasion.has(name)) {
      return offered.isOpen() ? sample(Samples.TEXT) : Optional.empty();
    }
    if (ContextNames.TIMES.contains(name) || DATES.containsKey(name)) {
      return Optional.of(
          Guess.of(ContextNames.TIMES.contains(name) ? DATE : DATES.get(name), Certainty.TYPICAL));
    }
    return sample(
        switch (name) {
          case "attempt" -> 1;
          case "params" -> paramTypes;
          case "outputs" -> Samples.anyKeys(TEXTS);
          case "secrets", "vars", "env" -> TEXTS;
          case "skipped_range" -> Map.of("start", Samples.TEXT, "end", Samples.TEXT);
          case "event" -> event(Event.TYPES);
          case Occasion.RESPONSE ->
              Map.of(
                  "status", 200, "headers", TEXTS, "text", Samples.TEXT, "json", Samples.ANYTHING);
          default -> Samples.TEXT;
        });
  }

  private Optional<Guess> particular(String name, Occasion occasion) {
    Hook hook = occasion.hook();
    if (name.equals("params") && offered.isScheduled()) {
      return exactly(defaults);
    }
    if (hook == null) {
      return Optional.empty();
    }
    boolean isSkip = hook == Hook.SKIPPED_INTERVALS;
    return switch (name) {
      case "event" -> sample(event(List.of(typeOf(occasion.kind(), hook))));
      case "reason" -> exactly(hook.name().toLowerCase(Locale.ROOT));
      case "skipped_range" -> isSkip ? Optional.empty() : exactly(null);
      case "outputs" -> isSkip ? exactly(Map.of()) : Optional.empty();
      case "run_id" -> isSkip ? exactly(null) : Optional.empty();
      default -> Optional.empty();
    };
  }

  private static Class<? extends SpecificRecordBase> typeOf(Occasion.Kind kind, Hook hook) {
    return switch (hook) {
      case SLA_MISS -> SlaMissed.class;
      case SLA_AT_RISK, LONG_RUNNING -> OverrunWarning.class;
      case SKIPPED_INTERVALS -> IntervalsSkipped.class;
      default ->
          kind == Occasion.Kind.TASK_CALLBACK ? TaskStateChanged.class : DagRunStateChanged.class;
    };
  }

  /** The fields that the events of these types have between them. */
  private static Map<String, Object> event(List<Class<? extends SpecificRecordBase>> types) {
    Map<String, Object> fields = new HashMap<>(Map.of("type", Samples.TEXT));
    for (Class<? extends SpecificRecordBase> type : types) {
      for (Schema.Field field : SpecificData.get().getSchema(type).getFields()) {
        fields.put(field.name(), Samples.ANYTHING);
      }
    }
    return fields;
  }

  /** A trigger may give any value of the default's type. */
  private static Object typeOf(@Nullable Object param) {
    if (param instanceof List<?>) {
      return Samples.ANY_LIST;
    }
    return param instanceof Map<?, ?>
        ? Samples.anyKeys(Samples.ANYTHING)
        : requireNonNullElse(param, Samples.ANYTHING);
  }

  private static boolean mayHoldNumber(List<String> path, String sample) {
    return path.get(0).equals("params")
        ? sample.matches("\\+[\\d.]+|\\d+[eE]\\d+")
        : path.get(0).equals("outputs") || ContextNames.OF_THE_WORKER.contains(path.get(0));
  }

  private static Optional<Guess> sample(Object value) {
    return Optional.of(Guess.of(value, Certainty.SAMPLE));
  }

  private static Optional<Guess> exactly(@Nullable Object value) {
    return Optional.of(Guess.of(value, Certainty.EXACT));
  }
}

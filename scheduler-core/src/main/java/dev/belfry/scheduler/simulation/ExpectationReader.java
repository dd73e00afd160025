package dev.belfry.scheduler.simulation;

import dev.belfry.model.text.Field;
import dev.belfry.model.text.InvalidValue;
import dev.belfry.model.text.Spelling;
import dev.belfry.model.text.Times;
import dev.belfry.schemas.AvroBinary;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Topic;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads an expectation against the events' schemas, so that a misspelt field or state cannot make
 * it hold by selecting nothing.
 */
final class ExpectationReader {
  private ExpectationReader() {}

  static Expectation read(Field expectation) {
    expectation.withKeys(List.of("where", "are"));
    Field where = expectation.get("where").required();
    Optional<Topic> topic = where.get("type").as(ExpectationReader::topic);
    List<Schema> schemas =
        topic.map(List::of).orElse(Topic.events()).stream()
            .map(found -> AvroBinary.schemaOf(found.type()))
            .toList();
    return new Expectation(
        expectation.node().line(),
        fields(where, schemas),
        expectation.get("are").required().items().stream()
            .map(item -> fields(item, schemas))
            .toList());
  }

  private static Topic topic(String type) {
    try {
      return Topic.ofEventType(type);
    } catch (BelfryException e) {
      throw new InvalidValue(BelfryException.describe(e));
    }
  }

  private static Map<String, @Nullable Object> fields(Field mapping, List<Schema> schemas) {
    mapping.withKeys(
        Stream.concat(
                Stream.of("type"),
                schemas.stream()
                    .flatMap(schema -> schema.getFields().stream())
                    .map(Schema.Field::name))
            .distinct()
            .toList());
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (Field entry : mapping.entries()) {
      List<Schema> types =
          schemas.stream()
              .map(schema -> schema.getField(entry.name()))
              .filter(Objects::nonNull)
              .map(Schema.Field::schema)
              .flatMap(type -> type.isUnion() ? type.getTypes().stream() : Stream.of(type))
              .filter(type -> type.getType() != Schema.Type.NULL)
              .toList();
      fields.put(
          entry.name(),
          entry.name().equals("type")
              ? entry.as(text -> topic(text).type().getSimpleName()).orElse(null)
              : value(entry, types));
    }
    return fields;
  }

  /** Spelt as an event's JSON spells it. */
  private static @Nullable Object value(Field field, List<Schema> types) {
    if (types.isEmpty() || !field.isSet()) {
      return null;
    }
    if (types.get(0).getLogicalType() != null) {
      return field.as(text -> Times.parse(text, ZoneOffset.UTC).toString()).orElse(null);
    }
    return switch (types.get(0).getType()) {
      case RECORD -> fields(field, types);
      case ENUM -> field.as(text -> symbol(text, types)).orElse(null);
      default -> field.plain();
    };
  }

  private static String symbol(String text, List<Schema> types) {
    List<String> known =
        types.stream()
            .flatMap(type -> type.getEnumSymbols().stream().skip(1))
            .map(symbol -> symbol.toLowerCase(Locale.ROOT))
            .distinct()
            .toList();
    return known.stream()
        .filter(text::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidValue(
                    "no event has '" + text + "' there", Spelling.hint(text, known).orElse(null)));
  }
}

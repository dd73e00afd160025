package dev.belfry.scheduler.simulation;

import dev.belfry.client.Topic;
import dev.belfry.events.CallbackFinished;
import dev.belfry.model.text.Field;
import dev.belfry.model.text.Scalars;
import dev.belfry.model.text.Times;
import dev.belfry.schemas.AvroBinary;
import dev.belfry.schemas.BelfryException;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
    if (topic.filter(found -> found.type() == CallbackFinished.class).isPresent()) {
      where
          .get("type")
          .error(
              "a simulation runs no callbacks, so this selects nothing",
              "expect callbacks on the event that asks for them");
    }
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
    List<String> known =
        Stream.concat(
                Stream.of("type"),
                schemas.stream()
                    .flatMap(schema -> schema.getFields().stream())
                    .map(Schema.Field::name))
            .distinct()
            .toList();
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    List<Schema> fitting = schemas;
    for (Field entry : mapping.withKeys(known).entries()) {
      if (entry.name().equals("type")) {
        fields.put(
            "type", entry.required().as(text -> topic(text).type().getSimpleName()).orElse(null));
      } else if (known.contains(entry.name())) {
        List<Schema> having =
            fitting.stream().filter(schema -> schema.getField(entry.name()) != null).toList();
        if (having.isEmpty()) {
          entry.error("no event has it together with the fields before it", "name one type");
        } else {
          fitting = having;
          fields.put(
              entry.name(),
              value(entry, having.stream().map(schema -> schema.getField(entry.name())).toList()));
        }
      }
    }
    return fields;
  }

  /** Spelt as an event's JSON spells it. */
  private static @Nullable Object value(Field field, List<Schema.Field> declared) {
    if ("json".equals(declared.get(0).getProp("holds"))) {
      return field.plain();
    }
    if (!field.isSet()) {
      if (declared.stream().noneMatch(one -> one.schema().isNullable())) {
        field.error("it is never null", "give it a value, or leave it out to match any");
      }
      return null;
    }
    return ofType(
        field,
        declared.stream()
            .map(Schema.Field::schema)
            .flatMap(type -> type.isUnion() ? type.getTypes().stream() : Stream.of(type))
            .filter(type -> type.getType() != Schema.Type.NULL)
            .toList());
  }

  private static @Nullable Object ofType(Field field, List<Schema> types) {
    Schema type = types.get(0);
    if (type.getLogicalType() != null) {
      return field.as(text -> Times.parse(text, ZoneOffset.UTC).toString()).orElse(null);
    }
    return switch (type.getType()) {
      case RECORD -> fields(field, types);
      case ARRAY ->
          field.items().stream().map(item -> ofType(item, List.of(type.getElementType()))).toList();
      case ENUM -> field.as(text -> symbol(text, types)).orElse(null);
      case STRING -> field.text().orElse(null);
      case BOOLEAN -> field.as(Scalars::flag).orElse(null);
      case INT, LONG, DOUBLE -> field.as(ExpectationReader::number).orElse(null);
      default -> field.plain();
    };
  }

  private static BigDecimal number(String text) {
    try {
      return new BigDecimal(text.strip());
    } catch (NumberFormatException e) {
      throw new InvalidValue("expected a number, but found '" + text + "'");
    }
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

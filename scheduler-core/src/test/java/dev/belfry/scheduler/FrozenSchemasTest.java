package dev.belfry.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Topic;
import dev.belfry.events.Callback;
import dev.belfry.scheduler.streams.RowTypes;
import dev.belfry.schemas.AvroBinary;
import dev.belfry.schemas.Json;
import dev.belfry.schemas.registry.RegistryClient;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds every schema to each earlier form of it, which {@code src/test/frozen} keeps with sample
 * bytes. After changing a schema, run with {@code -Dfreeze=true} to add its new form there.
 */
class FrozenSchemasTest {
  private static final Path FROZEN = Path.of("src/test/frozen");

  /** Fields that said nothing which a later release needs, and are passed over when it reads. */
  private static final Pattern RETIRED = Pattern.compile("(/report)?/claim/.*|/offers");

  /** What is written on its own. Other records are frozen inside these. */
  static Stream<Class<? extends SpecificRecord>> types() {
    Stream<Class<? extends SpecificRecord>> topics =
        Arrays.stream(Topic.values()).filter(Topic::holdsAvro).map(Topic::type);
    return Stream.concat(topics, RowTypes.TYPES.stream());
  }

  @ParameterizedTest
  @MethodSource("types")
  void itReadsAndCanBeReadByEveryEarlierForm(Class<? extends SpecificRecord> type)
      throws IOException {
    Schema current = new Schema.Parser().parse(RegistryClient.textOf(AvroBinary.schemaOf(type)));
    Path file = FROZEN.resolve(type.getSimpleName() + ".jsonl");
    if (Boolean.getBoolean("freeze")
        && formsIn(file).stream().noneMatch(form -> schemaOf(form).equals(current))) {
      freeze(current, file);
    }
    assertThat(formsIn(file))
        .as("the present form is frozen")
        .anyMatch(form -> schemaOf(form).equals(current));
    for (Map<String, Object> form : formsIn(file)) {
      assertThat(conflicts(current, schemaOf(form))).isEmpty();
      byte[] sample = Base64.getDecoder().decode((String) form.get("sample"));
      byte[] rewritten = AvroBinary.encode(AvroBinary.decode(type, schemaOf(form), sample, 0));
      Set<String> dropped = meanings(schemaOf(form), "", new HashMap<>()).keySet();
      dropped.removeAll(meanings(current, "", new HashMap<>()).keySet());
      assertThat(dropped).allMatch(RETIRED.asMatchPredicate());
      assertThat(rewritten).hasSizeGreaterThanOrEqualTo(dropped.isEmpty() ? sample.length : 1);
    }
  }

  @Test
  void theCheckCatchesWhatAvrosOwnLetsThrough() {
    Function<String, Schema> record =
        type ->
            new Schema.Parser()
                .parse(
                    "{\"type\": \"record\", \"name\": \"R\", \"fields\": [{\"name\": \"f\", \"type\": "
                        + type
                        + "}]}");
    Schema millis =
        record.apply("[\"null\", {\"type\": \"long\", \"logicalType\": \"timestamp-millis\"}]");
    assertThat(conflicts(millis, millis)).isEmpty();
    assertThat(
            conflicts(
                record.apply(
                    "[\"null\", {\"type\": \"long\", \"logicalType\": \"timestamp-micros\"}]"),
                millis))
        .isNotEmpty();
    assertThat(conflicts(record.apply("\"string\""), millis)).isNotEmpty();
    Schema withoutDefault =
        record.apply("{\"type\": \"enum\", \"name\": \"E\", \"symbols\": [\"A\"]}");
    assertThat(conflicts(withoutDefault, withoutDefault)).isNotEmpty();
  }

  @Test
  void whatIsRegisteredIsWhatTheSchemaFilesSay() throws IOException {
    assertThat(new Schema.Parser().parse(RegistryClient.textOf(Callback.getClassSchema())))
        .isEqualTo(
            new Schema.Parser().parse(new File("../schemas/src/main/avro/events/Callback.avsc")));
    assertThat(types().map(type -> RegistryClient.textOf(AvroBinary.schemaOf(type))))
        .noneMatch(text -> text.contains("avro.java"));
  }

  private static List<String> conflicts(Schema current, Schema earlier) {
    List<String> conflicts = new ArrayList<>();
    Stream.of(
            SchemaCompatibility.checkReaderWriterCompatibility(current, earlier),
            SchemaCompatibility.checkReaderWriterCompatibility(earlier, current))
        .flatMap(pair -> pair.getResult().getIncompatibilities().stream())
        .forEach(conflict -> conflicts.add(conflict.toString()));
    Map<String, String> before = meanings(earlier, "", new HashMap<>());
    meanings(current, "", new HashMap<>())
        .forEach(
            (path, meaning) -> {
              if (meaning.equals("enum without a default")
                  || !before.getOrDefault(path, meaning).equals(meaning)) {
                conflicts.add(path + " is " + meaning);
              }
            });
    return conflicts;
  }

  private static Map<String, String> meanings(
      Schema schema, String path, Map<String, String> found) {
    switch (schema.getType()) {
      case RECORD ->
          schema
              .getFields()
              .forEach(field -> meanings(field.schema(), path + "/" + field.name(), found));
      case UNION ->
          schema.getTypes().stream()
              .filter(type -> !type.isNullable())
              .forEach(type -> meanings(type, path, found));
      case ARRAY -> meanings(schema.getElementType(), path, found);
      case MAP -> meanings(schema.getValueType(), path, found);
      case ENUM ->
          found.put(path, schema.getEnumDefault() == null ? "enum without a default" : "enum");
      default -> found.put(path, schema.getType() + " " + schema.getProp("logicalType"));
    }
    return found;
  }

  private static List<Map<String, Object>> formsIn(Path file) throws IOException {
    return Files.exists(file)
        ? Files.readAllLines(file).stream().map(Json::readObject).toList()
        : List.of();
  }

  private static Schema schemaOf(Map<String, Object> form) {
    return new Schema.Parser().parse(Json.write(form.get("schema")));
  }

  private static void freeze(Schema schema, Path file) throws IOException {
    var sample = new ByteArrayOutputStream();
    new GenericDatumWriter<>(schema)
        .write(sampleOf(schema), EncoderFactory.get().directBinaryEncoder(sample, null));
    Files.createDirectories(FROZEN);
    Files.writeString(
        file,
        Json.write(
                new TreeMap<>(
                    Map.of(
                        "sample",
                        Base64.getEncoder().encodeToString(sample.toByteArray()),
                        "schema",
                        withoutDocs(Json.read(schema.toString())))))
            + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  private static Object withoutDocs(Object json) {
    if (json instanceof Map<?, ?> map) {
      map.remove("doc");
    }
    (json instanceof Map<?, ?> map ? map.values() : json instanceof List<?> list ? list : List.of())
        .forEach(FrozenSchemasTest::withoutDocs);
    return json;
  }

  /** Every field is set, the optional ones too. */
  private static Object sampleOf(Schema schema) {
    return switch (schema.getType()) {
      case RECORD -> {
        var record = new GenericData.Record(schema);
        schema.getFields().forEach(field -> record.put(field.pos(), sampleOf(field.schema())));
        yield record;
      }
      case UNION -> sampleOf(schema.getTypes().get(1));
      case ARRAY -> List.of(sampleOf(schema.getElementType()));
      case MAP -> Map.of("key", sampleOf(schema.getValueType()));
      case ENUM -> new GenericData.EnumSymbol(schema, schema.getEnumSymbols().get(1));
      case BYTES -> ByteBuffer.wrap(new byte[] {1});
      case STRING -> "{}";
      case BOOLEAN -> true;
      case INT -> 7;
      case DOUBLE -> 1.5;
      default -> 1_767_225_600_000L;
    };
  }
}

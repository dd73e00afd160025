package dev.belfry.model.document;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.belfry.model.Hook;
import dev.belfry.model.Limits;
import dev.belfry.model.text.Field;
import dev.belfry.model.text.Problems;
import dev.belfry.model.text.YamlText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the schema that editors use to the parser. */
class JsonSchemaTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private static List<com.networknt.schema.Error> errorsOf(JsonNode document) throws IOException {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
        .getSchema(Files.readString(Path.of("../docs/dag.schema.json")))
        .validate(document);
  }

  private static JsonNode treeOf(String yaml) {
    return JSON.valueToTree(
        Field.root("", YamlText.parse(yaml, Limits.DOCUMENT_BYTES).get(0).root(), new Problems())
            .plain());
  }

  private static String textOf(String folder, String suffix) throws IOException {
    var all = new StringBuilder();
    try (Stream<Path> files = Files.list(Path.of(folder))) {
      for (Path file : files.filter(found -> found.toString().endsWith(suffix)).toList()) {
        all.append(Files.readString(file)).append("\n---\n");
      }
    }
    return all.toString();
  }

  @Test
  void itAcceptsEveryExample() throws IOException {
    List<String> documents =
        Stream.concat(
                Arrays.stream(
                    (textOf("../examples", ".yaml") + textOf("src/test/resources/stored", ".yaml"))
                        .split("\n---\n")),
                Pattern.compile("(?s)```yaml\n(.*?)```")
                    .matcher(textOf("../docs", ".md"))
                    .results()
                    .map(block -> block.group(1)))
            .filter(text -> !text.matches("(?ms).*^from:.*"))
            .map(
                text ->
                    text.contains("dag_id:") ? text : text + "dag_id: d\ntasks: {a: {noop: true}}")
            .toList();

    assertThat(documents).hasSizeGreaterThan(15);
    for (String document : documents) {
      assertThat(errorsOf(treeOf(document))).as(document).isEmpty();
    }
  }

  @Test
  void atEveryPlaceItKnowsTheKeysThatTheParserKnows() throws IOException {
    JsonNode everything =
        treeOf(Files.readString(Path.of("src/test/resources/stored/everything.yaml")));
    // Any key of the parser's is a literal in its sources.
    List<String> words =
        Stream.concat(
                Arrays.stream(Hook.values()).map(Hook::key),
                Pattern.compile("\"([a-z_]+)\"")
                    .matcher(
                        textOf("src/main/java/dev/belfry/model/document", ".java")
                            + textOf("../docs", ".json"))
                    .results()
                    .map(word -> word.group(1)))
            .filter(word -> !word.equals("after"))
            .distinct()
            .toList();

    for (ObjectNode mapping : mappingsWithFixedKeys("", everything).toList()) {
      for (int first = 0; first < words.size(); first += 20) {
        List<String> added =
            words.stream().skip(first).limit(20).filter(word -> !mapping.has(word)).toList();
        added.forEach(mapping::putNull);
        String complaints =
            DagReader.readOne(
                    everything.toString(), new DagReader.Surroundings(null, null, Instant.EPOCH))
                .errors()
                .toString();
        List<String> unknownToSchema =
            errorsOf(everything).stream()
                .filter(error -> error.getKeyword().equals("additionalProperties"))
                .map(com.networknt.schema.Error::getProperty)
                .toList();
        mapping.remove(added);

        assertThat(unknownToSchema)
            .as("in %s", mapping)
            .containsExactlyInAnyOrderElementsOf(
                added.stream()
                    .filter(word -> complaints.contains("unknown key '" + word + "'"))
                    .toList());
      }
    }
  }

  private static Stream<ObjectNode> mappingsWithFixedKeys(String key, JsonNode node) {
    if (key.matches("params|config|env|headers|json|outputs")) {
      return Stream.empty();
    }
    if (node instanceof ObjectNode mapping) {
      return Stream.concat(
          Stream.of(mapping).filter(any -> !key.equals("tasks")),
          mapping.properties().stream()
              .flatMap(entry -> mappingsWithFixedKeys(entry.getKey(), entry.getValue())));
    }
    return node.valueStream().flatMap(item -> mappingsWithFixedKeys(key, item));
  }
}

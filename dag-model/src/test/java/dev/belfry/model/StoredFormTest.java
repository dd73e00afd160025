package dev.belfry.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.model.document.DagReader;
import dev.belfry.model.text.YamlText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * {@code stored/version-1.json} is what schedulers have stored. It is never changed; a new format
 * gets a new file.
 */
class StoredFormTest {
  private static final Path STORED = Path.of("src/test/resources/stored");

  private final Dag dag =
      DagReader.readOne(
              YamlText.read(STORED.resolve("everything.yaml")),
              new DagReader.Surroundings(null, null, Documents.NOW))
          .dag();

  @Test
  void aDagStoredInTheFirstFormatOpensWhole() throws IOException {
    var deflated = new ByteArrayOutputStream();
    try (var out = new DeflaterOutputStream(deflated)) {
      Files.copy(STORED.resolve("version-1.json"), out);
    }
    assertThat(StoredForm.write(StoredForm.readDag(deflated.toByteArray())))
        .isEqualTo(StoredForm.write(dag));
  }

  @Test
  void everyActionSurvivesItsJourney() {
    Stream.concat(dag.tasks().stream().map(Task::job), dag.callbacks().get(Hook.FAILURE).stream())
        .map(Job::action)
        .forEach(
            action ->
                assertThat(StoredForm.readAction(StoredForm.write(action))).isEqualTo(action));
  }

  @Test
  void anActionOfALaterFormatIsRefusedAndNotGuessedAt() {
    assertThatThrownBy(
            () -> StoredForm.readAction("{\"version\": 99, \"action\": {\"kind\": \"teleport\"}}"))
        .hasMessageContaining("needs feature level 99");
    assertThatThrownBy(
            () ->
                StoredForm.readAction(
                    "{\"version\": 1, \"action\": {\"kind\": \"noop\", \"twice\": true}}"))
        .hasMessageContaining("older than the scheduler");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
      shell: work => 1
      shell: {run: work, fatal_exits: 3} => 2
      http: {url: 'http://h/'} => 1
      http: {url: 'http://h/', follow_redirects: true} => 2
      http: {url: 'http://h/', outputs: {id: x}} => 2
      """)
  void anActionAsksForNoHigherLevelThanItNeeds(String action, int level) {
    Dag small =
        DagReader.readOne(
                "{dag_id: d, tasks: {a: {" + action + "}}}",
                new DagReader.Surroundings(null, null, Documents.NOW))
            .dag();

    assertThat(StoredForm.write(small.tasks().get(0).job().action()))
        .startsWith("{\"version\":" + level);
  }

  /**
   * Whoever adds a key to the model must give it a feature level in {@link StoredForm}, and then
   * list it here.
   */
  @Test
  void everyKeyOfTheModelHasBeenGivenALevel() throws IOException {
    Set<String> keys = new TreeSet<>();
    collectKeys(Dag.class, keys);

    assertThat(keys).containsExactlyElementsOf(Files.readAllLines(STORED.resolve("keys.txt")));
  }

  private static void collectKeys(java.lang.reflect.Type type, Set<String> keys) {
    if (type instanceof java.lang.reflect.ParameterizedType container) {
      Stream.of(container.getActualTypeArguments()).forEach(held -> collectKeys(held, keys));
    } else if (type instanceof Class<?> named && named.getName().startsWith("dev.belfry.")) {
      Stream.ofNullable(named.getPermittedSubclasses())
          .flatMap(Stream::of)
          .forEach(kind -> collectKeys(kind, keys));
      Stream.ofNullable(named.getEnumConstants())
          .flatMap(Stream::of)
          .forEach(symbol -> keys.add(named.getSimpleName() + "." + ((Enum<?>) symbol).name()));
      if (named.isRecord() && keys.add(named.getSimpleName())) {
        for (java.lang.reflect.RecordComponent part : named.getRecordComponents()) {
          keys.add(named.getSimpleName() + "." + part.getName());
          collectKeys(part.getGenericType(), keys);
        }
      }
    }
  }
}

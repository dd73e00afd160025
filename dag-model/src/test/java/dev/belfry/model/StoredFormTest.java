package dev.belfry.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.model.document.DagReader;
import dev.belfry.model.text.YamlText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;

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
            () -> StoredForm.readAction("{\"version\": 2, \"action\": {\"kind\": \"noop\"}}"))
        .hasMessageContaining("upgrade this process");
  }
}

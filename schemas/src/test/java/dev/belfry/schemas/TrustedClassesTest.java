package dev.belfry.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.events.SlaMissed;
import dev.belfry.schemas.registry.RegistryClient;
import java.nio.file.Path;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificData;
import org.junit.jupiter.api.Test;

/** Trust holds for a whole JVM, so each test starts one in which no code of Belfry has run. */
class TrustedClassesTest {
  /** Finds the class for a writer's schema, as Confluent's deserializer does. */
  public static final class OtherDeserializer {
    private OtherDeserializer() {}

    public static void main(String[] arguments) {
      System.out.println(SpecificData.get().getClass(new Schema.Parser().parse(arguments[0])));
    }
  }

  @Test
  void anotherLibraryLoadsAnEventWithoutAnySetting() throws Exception {
    assertThat(lookUp(RegistryClient.textOf(SlaMissed.getClassSchema())))
        .contains("class dev.belfry.events.SlaMissed")
        .doesNotContain("SecurityException");
  }

  @Test
  void aClassThatIsNotGeneratedStaysForbidden() throws Exception {
    assertThat(
            lookUp("{\"type\": \"record\", \"name\": \"dev.belfry.schemas.Json\", \"fields\": []}"))
        .contains("SecurityException");
  }

  private static String lookUp(String schema) throws Exception {
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                OtherDeserializer.class.getName(),
                schema)
            .redirectErrorStream(true)
            .start();
    return new String(java.getInputStream().readAllBytes(), UTF_8);
  }
}

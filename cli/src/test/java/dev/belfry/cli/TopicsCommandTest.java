package dev.belfry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicsCommandTest {
  @Test
  void itListsTheTopicsWithoutACluster() {
    assertThat(Invocation.of("topics").out())
        .containsPattern("belfry.dags +1 +3 +cleanup.policy=delete,.*retention.ms=-1")
        .containsPattern("belfry.scheduler-state-changelog +12 +3 +cleanup.policy=compact");
  }

  @Test
  void anOverrideReplacesASettingAndAnEmptyOneRemovesIt() {
    Map<String, String> overrides =
        Map.of(
            "BELFRY_TOPIC_CONFIG_SEGMENT_BYTES", "52428800",
            "BELFRY_TOPIC_CONFIG_MIN_INSYNC_REPLICAS", "");

    assertThat(Invocation.in(overrides, "topics", "--json").out().lines())
        .isNotEmpty()
        .allMatch(line -> line.contains("52428800") && !line.contains("min.insync.replicas"));
  }

  @ParameterizedTest
  @CsvSource({
    "CONFIG_RETENTION_MS, 1000, Use events.retention",
    "CONFIG_CLEANUP_POLICY, compact, cannot be set",
    "CONFIG_SEGMENT_BYTES, 1048576, at least 8000000",
    "REPLICAS, 0, from 1 to",
  })
  void aValueThatWouldDoHarmIsRefused(String key, String value, String words) {
    Invocation refused = Invocation.in(Map.of("BELFRY_TOPIC_" + key, value), "topics");

    assertThat(refused.status()).isOne();
    assertThat(refused.err()).contains(words);
  }
}

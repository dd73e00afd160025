package dev.belfry.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.model.TriggerRule.Decision;
import dev.belfry.model.TriggerRule.Ending;
import java.util.EnumSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TriggerRuleTest {
  @ParameterizedTest
  @CsvSource({
    "ALL_SUCCESS, FAILED, UPSTREAM_FAILED",
    "ALL_SUCCESS, SKIPPED, WAIT",
    "ONE_SUCCESS, SUCCESS, RUN",
    "ONE_FAILED, UPSTREAM_FAILED, RUN",
    "ONE_DONE, UPSTREAM_FAILED, WAIT",
    "ALL_DONE, FAILED, WAIT",
    "ALWAYS, FAILED, RUN",
    "NONE_SKIPPED, SKIPPED, SKIP",
    "ALL_FAILED, SUCCESS, SKIP",
    "NONE_FAILED, SUCCESS, WAIT"
  })
  void withOneTaskStillUnfinished(TriggerRule rule, Ending seen, Decision expected) {
    assertThat(rule.decide(EnumSet.of(seen), 1)).isEqualTo(expected);
  }

  @ParameterizedTest
  @EnumSource
  void anEarlyDecisionIsTheFinalOneHoweverTheRestEnd(TriggerRule rule) {
    for (Ending first : Ending.values()) {
      for (Ending second : Ending.values()) {
        assertThat(rule.decide(EnumSet.of(first), 1))
            .isIn(Decision.WAIT, rule.decide(EnumSet.of(first, second), 0));
        assertThat(rule.decide(EnumSet.of(first, second), 0)).isNotEqualTo(Decision.WAIT);
      }
    }
  }
}

package dev.belfry.cli.lookup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.belfry.protocol.Awaited;
import dev.belfry.protocol.RunStatus;
import dev.belfry.protocol.Wait;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WaitDigestTest {
  private static final Wait FOR_PLACE = passing("the DAG has its max_active_runs of 1 under way");

  private static Wait passing(String reason) {
    return new Wait(null, reason, null, false, null);
  }

  private static Wait forPool(String pool) {
    var awaited = new Awaited(null, null, null, pool, null, 0L);
    return new Wait("a", "the pool " + pool + " has no free slot", null, false, awaited);
  }

  /** A different word without digits for each number. */
  private static String word(int number) {
    var word = new StringBuilder("x");
    Integer.toString(number).chars().forEach(digit -> word.append((char) (digit - '0' + 'a')));
    return word.toString();
  }

  private static WaitDigest digest(int runs, IntFunction<List<Wait>> waits) {
    return WaitDigest.of(
        IntStream.range(0, runs)
            .mapToObj(
                number ->
                    RunStatus.newBuilder()
                        .setRunId("r" + number)
                        .setLogicalDate(Instant.EPOCH)
                        .setWaits(waits.apply(number))
                        .build())
            .toList());
  }

  static Stream<IntFunction<Wait>> floods() {
    return Stream.of(
        number -> FOR_PLACE,
        number -> passing("it has been running on w since " + Instant.ofEpochMilli(number * 250L)),
        number -> passing("attempt 2 is due at noon; the last one ended with: " + word(number)),
        number ->
            new Wait(
                null,
                "its previous run " + word(number) + " is queued",
                null,
                false,
                new Awaited("d", word(number), null, null, null, 0L)));
  }

  @ParameterizedTest
  @MethodSource("floods")
  void waitsThatDifferOnlyInRunsTimesOrErrorsAreCountedTogether(IntFunction<Wait> wait) {
    WaitDigest digest = digest(500, number -> List.of(wait.apply(number)));
    assertThat(digest.shown()).extracting(RunStatus::getRunId).containsExactly("r0", "r1", "r2");
    assertThat(digest.leftOut()).isEqualTo(497);
    assertThat(digest.others()).containsExactly(new WaitDigest.Others(497, "r3", wait.apply(3)));
  }

  @Test
  void aRareWaitIsShownWhereverItIsInAFlood() {
    WaitDigest digest =
        digest(
            500,
            number ->
                number == 400 ? List.of(forPool("db1"), forPool("db2")) : List.of(forPool("db1")));
    assertThat(digest.shown())
        .extracting(RunStatus::getRunId)
        .containsExactly("r0", "r1", "r2", "r400");
  }

  @Test
  void aRunCountsOnceForEachKindOfWaitAndNotAtAllIfItHasNone() {
    WaitDigest digest =
        digest(
            100,
            number -> number < 50 ? List.of(FOR_PLACE, forPool("db"), forPool("db")) : List.of());
    assertThat(digest.leftOut()).isEqualTo(47);
    assertThat(digest.others())
        .extracting(WaitDigest.Others::count, WaitDigest.Others::example)
        .containsExactly(tuple(47, FOR_PLACE), tuple(47, forPool("db")));
  }

  @Test
  void aShortListIsShownWhole() {
    assertThat(digest(20, number -> List.of(FOR_PLACE)).shown()).hasSize(20);
  }
}

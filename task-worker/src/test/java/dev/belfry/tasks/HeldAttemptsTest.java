package dev.belfry.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.Claim;
import dev.belfry.protocol.GrantKind;
import dev.belfry.worker.ActionResult;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class HeldAttemptsTest {
  private final TestWorker worker = new TestWorker();

  @Test
  void aClaimTakesCapacityAndARefusalFreesIt() {
    assertThat(worker.claim("a")).isTrue();
    assertThat(worker.claim("b")).isTrue();
    assertThat(worker.claim("c")).isFalse();

    worker.answer("a", GrantKind.REFUSE);

    assertThat(worker.claim("c")).isTrue();
    assertThat(worker.reports.of(Claim.class))
        .extracting(claim -> claim.getAttempt().getDagId())
        .containsExactly("a", "b", "c");
    assertThat(worker.results()).isEmpty();
  }

  @Test
  void aClaimWaitsForCapacityThatComesFreeInTime() {
    worker.start("a");
    worker.start("b");
    worker.clock.after(Duration.ofMillis(300), worker.threads::runNext);

    assertThat(worker.attempts.claim(TestWorker.attempt("c"), Duration.ofMillis(200))).isFalse();
    assertThat(worker.attempts.claim(TestWorker.attempt("c"), Duration.ofMillis(200))).isTrue();
    assertThat(worker.clock.elapsed()).hasMillis(300);
  }

  @Test
  void aRepeatedOfferIsClaimedOnceAndARepeatedGrantStartsOnce() {
    worker.claim("a");
    worker.start("a");
    worker.start("a");
    worker.threads.runAll();

    assertThat(worker.reports.of(Claim.class)).hasSize(1);
    assertThat(worker.results()).containsExactly("a SUCCESS");
  }

  @Test
  void aClaimThatCannotBeSentFreesItsCapacity() {
    worker.claim("a");
    worker.claim("b");

    worker.reports.sent().get(0).written().completeExceptionally(new IllegalStateException());

    assertThat(worker.claim("c")).isTrue();
  }

  @Test
  void anAttemptThatEndsIsReportedWithItsTimesAndItsLogIsClosed() {
    worker.takes = Duration.ofSeconds(3);
    worker.result = ActionResult.of(AttemptOutcome.FAILED, "exit 1");
    worker.start("a");
    worker.threads.runAll();

    assertThat(worker.results()).containsExactly("a FAILED");
    assertThat(worker.onlyResult().getDurationMs()).isEqualTo(3000);
    assertThat(worker.onlyResult().getEndedAt()).isEqualTo(worker.clock.now());
    assertThat(worker.closedLogs).containsExactly("a: exit 1");
    assertThat(worker.attempts.running()).isEmpty();
  }

  @Test
  void aGrantThatComesAfterHalfItsLeaseIsGivenBack() {
    worker.claim("a");
    worker.claim("b");

    worker.clock.advance(TestWorker.LEASE.dividedBy(2));
    worker.answer("a", GrantKind.START);
    worker.clock.advance(Duration.ofNanos(1));
    worker.answer("b", GrantKind.START);
    worker.threads.runAll();

    assertThat(worker.results()).containsExactly("b NOT_STARTED", "a SUCCESS");
  }

  @Test
  void aGrantThatWasNeverClaimedIsGivenBack() {
    worker.answer("a", GrantKind.START);

    assertThat(worker.results()).containsExactly("a NOT_STARTED");
    assertThat(worker.threads.pending()).isZero();
  }

  @Test
  void aStopFailsOnlyTheAttemptThatItNames() {
    worker.start("a");
    worker.start("b");

    worker.answer("a", GrantKind.STOP);
    worker.answer("unknown", GrantKind.STOP);
    worker.threads.runAll();

    assertThat(worker.results()).containsExactly("a FAILED", "b SUCCESS");
    assertThat(worker.closedLogs).contains("a: stopped by the scheduler");
  }

  @Test
  void aFailureAfterTheLeaseRanOutIsLostButASuccessStands() {
    worker.start("a");
    worker.start("b");
    worker.clock.advance(TestWorker.LEASE.plusNanos(1));

    worker.threads.runNext();
    worker.result = ActionResult.of(AttemptOutcome.FAILED, "exit 143");
    worker.threads.runNext();

    assertThat(worker.results()).containsExactly("a SUCCESS", "b LOST");
  }

  @Test
  void aDrainEndsAsSoonAsTheAttemptsHave() {
    worker.start("a");
    worker.clock.after(Duration.ofSeconds(5), worker.threads::runAll);

    worker.attempts.drain(Duration.ofSeconds(30));

    assertThat(worker.results()).containsExactly("a SUCCESS");
    assertThat(worker.clock.elapsed()).hasSeconds(5);
  }

  @Test
  void aDrainStopsWhatOutlastsItAsLost() {
    worker.start("a");
    worker.clock.after(Duration.ofSeconds(31), worker.threads::runAll);

    worker.attempts.drain(Duration.ofSeconds(30));

    assertThat(worker.results()).containsExactly("a LOST");
    assertThat(worker.onlyResult().getError()).contains("worker w was shut down");
  }

  @Test
  void aDrainRunsAClaimThatIsGrantedSoonAndGivesBackTheOthers() {
    worker.claim("a");
    worker.claim("b");
    worker.clock.after(Duration.ofSeconds(1), () -> worker.answer("a", GrantKind.START));
    worker.clock.after(Duration.ofSeconds(5), worker.threads::runAll);

    worker.attempts.drain(Duration.ofSeconds(30));

    assertThat(worker.results()).containsExactly("b NOT_STARTED", "a SUCCESS");
  }
}

package dev.belfry.callbacks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Wrappers;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.RunStatus;
import dev.belfry.protocol.Status;
import dev.belfry.worker.ActionResult;
import dev.belfry.worker.Mailer;
import dev.belfry.worker.Recipients;
import dev.belfry.worker.VirtualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DigestScheduleTest {
  private static final Duration HOUR = Duration.ofHours(1);

  private final VirtualClock clock = new VirtualClock();
  private final MemoryStore store = new MemoryStore();
  private final List<Mailer.Mail> mails = new ArrayList<>();
  private final List<List<String>> progressGiven = new ArrayList<>();
  private ActionResult result = ActionResult.of(AttemptOutcome.SUCCESS, null);
  private final DigestSchedule schedule = newWorker();

  private static final class MemoryStore implements DigestSchedule.Store {
    final List<Status> statuses = new ArrayList<>();
    Long last;

    @Override
    public Optional<Long> lastPeriod() {
      return Optional.ofNullable(last);
    }

    @Override
    public void setLastPeriod(long start) {
      last = start;
    }

    @Override
    public List<Status> statuses() {
      return statuses;
    }
  }

  private DigestSchedule newWorker() {
    return new DigestSchedule(
        "digest",
        new Digest.Options(Recipients.parse("ops@example.com"), HOUR),
        store,
        (mail, progress) -> {
          mails.add(mail);
          progressGiven.add(progress);
          return result;
        },
        clock);
  }

  private void addRun(String dagId, boolean isLong) {
    var run =
        new RunStatus(
            "run",
            clock.now(),
            clock.now(),
            null,
            List.of(),
            0,
            60_000L,
            isLong,
            false,
            !isLong,
            1,
            0L);
    store.statuses.add(Wrappers.status(dagId, "run", run));
  }

  private void lookAfter(Duration time) {
    clock.advance(time);
    schedule.sendIfDue();
  }

  private static ActionResult failure(boolean isFutile) {
    return new ActionResult(
        AttemptOutcome.FAILED,
        "refused",
        Map.of(),
        Map.of(),
        null,
        new ActionResult.Retry(isFutile, Duration.ZERO, null, List.of("sent one")));
  }

  @BeforeEach
  void beginWithALongRun() {
    addRun("slow", true);
    schedule.sendIfDue();
  }

  @Test
  void theFirstPeriodHasNoMailAndEachLaterOneHasOne() {
    lookAfter(HOUR.minusMillis(1));
    assertThat(mails).isEmpty();
    lookAfter(Duration.ofMillis(1));
    lookAfter(Duration.ofMinutes(59));
    assertThat(mails).hasSize(1);
    lookAfter(Duration.ofMinutes(1));

    assertThat(mails).extracting(Mailer.Mail::key).hasSize(2).doesNotHaveDuplicates();
  }

  @Test
  void itListsOnlyTheRunsThatAreRunningLong() {
    addRun("late", false);
    lookAfter(HOUR);

    assertThat(mails.get(0).subject()).isEqualTo("[Belfry] 1 run is running long");
    assertThat(mails.get(0).text()).startsWith("slow run: ").doesNotContain("late");
  }

  @Test
  void aPeriodWithNoLongRunPassesWithoutAMail() {
    store.statuses.clear();
    lookAfter(HOUR);

    assertThat(mails).isEmpty();
    assertThat(store.last).isEqualTo(clock.now().toEpochMilli());
  }

  @Test
  void aWorkerThatTakesOverDoesNotRepeatThePeriodsMail() {
    lookAfter(HOUR);

    newWorker().sendIfDue();

    assertThat(mails).hasSize(1);
  }

  @Test
  void aClockThatGoesBackNeitherRepeatsTheMailNorSilencesIt() {
    lookAfter(HOUR);
    clock.jump(Duration.ofDays(-1));
    schedule.sendIfDue();
    assertThat(mails).hasSize(1);

    lookAfter(HOUR);

    assertThat(mails).hasSize(2);
  }

  @Test
  void aMailThatFailsIsTriedAgainFromWhereItStopped() {
    result = failure(false);
    lookAfter(HOUR);
    lookAfter(Duration.ofSeconds(29));
    assertThat(mails).hasSize(1);

    lookAfter(Duration.ofSeconds(1));

    assertThat(progressGiven).containsExactly(List.of(), List.of("sent one"));
    assertThat(mails.get(1).key()).isEqualTo(mails.get(0).key());
  }

  @Test
  void aMailThatIsRefusedForGoodWaitsForTheNextPeriod() {
    result = failure(true);
    lookAfter(HOUR);
    lookAfter(Duration.ofMinutes(30));
    assertThat(mails).hasSize(1);

    lookAfter(Duration.ofMinutes(30));

    assertThat(progressGiven).containsExactly(List.of(), List.of());
  }
}

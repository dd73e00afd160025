package dev.belfry.callbacks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.worker.VirtualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CommitsTest {
  private final VirtualClock clock = new VirtualClock();
  private final Offsets offsets = new Offsets();
  private final List<Long> stored = new ArrayList<>();
  private final List<Duration> ownedUntil = new ArrayList<>();
  private boolean needsSequence = true;
  private final Commits commits =
      new Commits(offsets, new Handler(), (partition, position) -> stored.add(position), clock);

  private final class Handler implements RecordHandler {
    @Override
    public boolean needsSequence() {
      return needsSequence;
    }

    @Override
    public void ownsUntil(long time) {
      ownedUntil.add(Duration.ofNanos(time));
    }

    @Override
    public void accept(ConsumerRecord<String, byte[]> record, Runnable done) {}

    @Override
    public void lookAfter() {}

    @Override
    public boolean isFull() {
      return false;
    }

    @Override
    public void release(Collection<TopicPartition> partitions) {}

    @Override
    public void drain() {}
  }

  @BeforeEach
  void assignAPartition() {
    offsets.start(Records.FIRST, new OffsetAndMetadata(5));
  }

  @Test
  void aCommitProvesOwnershipOnlyOnceConfirmedAndCountsFromItsSending() {
    clock.advance(Duration.ofSeconds(1));
    Commits.Commit commit = commits.prepare().orElseThrow();
    clock.advance(Duration.ofSeconds(3));
    assertThat(ownedUntil).isEmpty();

    commits.confirmed(commit);

    assertThat(ownedUntil).containsExactly(Duration.ofSeconds(9));
  }

  @Test
  void anIdleListenerRepeatsItsCommitToRenewItsProof() {
    commits.confirmed(commits.prepare().orElseThrow());
    clock.advance(Duration.ofSeconds(4));
    assertThat(commits.prepare()).isEmpty();

    clock.advance(Duration.ofNanos(1));

    assertThat(commits.prepare().orElseThrow().offsets()).containsOnlyKeys(Records.FIRST);
  }

  @Test
  void anIdleQueueOfCallbacksNeedsNoProofAndCommitsNothing() {
    needsSequence = false;
    commits.confirmed(commits.prepare().orElseThrow());
    clock.advance(Duration.ofHours(1));

    assertThat(commits.prepare()).isEmpty();
  }

  @Test
  void anUnconfirmedCommitIsRepeatedButEachPositionIsStoredOnce() {
    assertThat(commits.prepare()).isPresent();
    assertThat(commits.prepare()).isPresent();
    offsets.fetchedTo(Records.FIRST, 9);
    assertThat(commits.prepare()).isPresent();

    assertThat(stored).containsExactly(5L, 9L);
  }

  @Test
  void aPartitionThatComesBackHasItsPositionStoredAgain() {
    assertThat(commits.prepare()).isPresent();
    commits.forget(List.of(Records.FIRST));
    assertThat(commits.prepare()).isPresent();

    assertThat(stored).containsExactly(5L, 5L);
  }

  @Test
  void aRegularCommitIsDueTwiceASecond() {
    clock.advance(Duration.ofMillis(500));
    assertThat(commits.takeDue()).isFalse();
    clock.advance(Duration.ofMillis(1));
    assertThat(commits.takeDue()).isTrue();
    assertThat(commits.takeDue()).isFalse();
  }
}

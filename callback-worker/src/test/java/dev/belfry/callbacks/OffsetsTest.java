package dev.belfry.callbacks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntPredicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class OffsetsTest {
  private static final TopicPartition PARTITION = new TopicPartition("events", 0);
  private static final int RECORDS = 600;

  /** An owner that reads up to an offset, and finishes the records that pass the test. */
  private static OffsetAndMetadata own(
      OffsetAndMetadata start, int until, int keys, IntPredicate finishes) {
    var offsets = new Offsets();
    offsets.start(PARTITION, start);
    for (int offset = (int) start.offset(); offset < until; offset++) {
      Optional<Runnable> done =
          offsets.begin(new ConsumerRecord<>("events", 0, offset, "dag" + offset % keys, ""));
      if (done.isPresent() && finishes.test(offset)) {
        done.get().run();
      }
      offsets.fetchedTo(PARTITION, offset + 1);
    }
    return offsets.moved().get(PARTITION);
  }

  @Test
  void theNextOwnerGetsOnlyTheEventsOfTheDagThatWasHeldBack() {
    OffsetAndMetadata left =
        own(new OffsetAndMetadata(0), 10, 3, offset -> offset < 4 || offset % 3 != 1);
    List<Integer> seen = new ArrayList<>();

    OffsetAndMetadata end = own(left, 12, 3, seen::add);

    assertThat(left.offset()).isEqualTo(4);
    assertThat(seen).containsExactly(4, 7, 10, 11);
    assertThat(end).isEqualTo(new OffsetAndMetadata(12));
  }

  @Test
  void noChainOfOwnersLosesARecord() {
    var random = new Random(1);
    for (int round = 0; round < 200; round++) {
      int keys = 1 + random.nextInt(400);
      var finished = new BitSet();
      var position = new OffsetAndMetadata(0, "an operator's note");
      for (int owners = 4; owners >= 0; owners--) {
        double share = owners == 0 ? 1 : random.nextDouble();
        position =
            own(
                position,
                owners == 0 ? RECORDS : random.nextInt(RECORDS),
                keys,
                offset -> {
                  boolean finishes = random.nextDouble() < share;
                  finished.set(offset, finishes || finished.get(offset));
                  return finishes;
                });
        assertThat(position.metadata()).hasSizeLessThan(4096);
      }
      assertThat(finished.cardinality()).isEqualTo(RECORDS);
    }
  }
}
